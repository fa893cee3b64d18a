//! The version that the compiler and the validator report.

use crate::com::{IUnknown, Out, Raw, Result, interface, task_memory};

interface! {
    IDxcVersionInfo: IUnknown = 0xb04f5b50_2059_4f12_a8ff_a1e0cde1cc7e {
        fn get_version(major: Out<u32>, minor: Out<u32>) -> Result;
        fn get_flags(flags: Out<u32>) -> Result;
    }

    IDxcVersionInfo2: IDxcVersionInfo = 0xfb6904c4_42f0_4b62_9c46_983af7da7c83 {
        fn get_commit_info(count: Out<u32>, hash: Out<Raw>) -> Result;
    }

    IDxcVersionInfo3: IUnknown = 0x5e13e843_9d25_473c_9ad2_03b2d0b44b1e {
        fn get_custom_version_string(text: Out<Raw>) -> Result;
    }
}

/// Engines key their shader caches with the commit, so it names this compiler and its release.
const NAME: &str = concat!("hlsl-mlir ", env!("CARGO_PKG_VERSION"), "\0");

/// A class that reports the library's own version. That is DXC's 1.8, since clients choose features by it.
pub trait Versioned {}

impl<T: Versioned> IDxcVersionInfo for T {
    fn get_version(&self, major: Out<u32>, minor: Out<u32>) -> Result {
        major.set(1)?;
        minor.set(8)
    }

    fn get_flags(&self, flags: Out<u32>) -> Result {
        flags.set(cfg!(debug_assertions).into())
    }
}

impl<T: Versioned> IDxcVersionInfo2 for T {
    fn get_commit_info(&self, count: Out<u32>, hash: Out<Raw>) -> Result {
        count.set(0)?;
        self.get_custom_version_string(hash)
    }
}

impl<T: Versioned> IDxcVersionInfo3 for T {
    fn get_custom_version_string(&self, text: Out<Raw>) -> Result {
        text.fill(|| task_memory(NAME.as_bytes()))
    }
}
