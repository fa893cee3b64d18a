//! Reading PDBs. The two interfaces differ mostly in how they give texts: as `BSTR`s, or as blobs.

use crate::blob;
use crate::com::{
    Borrowed, Com, IUnknown, Out, OutObject, Raw, Result, State, Status, basic_string, interface, object, task_memory,
};
use crate::version::{IDxcVersionInfo, IDxcVersionInfo2, IDxcVersionInfo3};
use hlsl_mlir::object::{CompilerVersion, DebugInfo, debug_info};

interface! {
    IDxcPdbUtils: IUnknown = 0xe6c9647e_9d6a_4c3b_b94c_524b5a6c343d {
        fn load(pdb: Borrowed) -> Result;
        fn get_source_count(count: Out<u32>) -> Result;
        fn get_source(index: u32, source: OutObject) -> Result;
        fn get_source_name(index: u32, name: Out<Raw>) -> Result;
        fn get_flag_count(count: Out<u32>) -> Result;
        fn get_flag(index: u32, flag: Out<Raw>) -> Result;
        fn get_argument_count(count: Out<u32>) -> Result;
        fn get_argument(index: u32, argument: Out<Raw>) -> Result;
        fn get_pair_count(count: Out<u32>) -> Result;
        fn get_pair(index: u32, name: Out<Raw>, value: Out<Raw>) -> Result;
        fn get_define_count(count: Out<u32>) -> Result;
        fn get_define(index: u32, define: Out<Raw>) -> Result;
        fn get_profile(profile: Out<Raw>) -> Result;
        fn get_entry_point(name: Out<Raw>) -> Result;
        fn get_main_file_name(name: Out<Raw>) -> Result;
        fn get_hash(hash: OutObject) -> Result;
        fn get_name(name: Out<Raw>) -> Result;
        fn is_full() -> bool;
        fn get_full_pdb(pdb: OutObject) -> Result;
        fn get_version_info(version: OutObject) -> Result;
        fn set_compiler(compiler: Borrowed) -> Result;
        fn compile_for_full_pdb(result: OutObject) -> Result;
        fn override_arguments(pairs: Raw, count: u32) -> Result;
        fn override_root_signature(text: Raw) -> Result;
    }

    IDxcPdbUtils2: IUnknown = 0x4315d938_f369_4f93_95a2_252017cc3807 {
        fn load(pdb: Borrowed) -> Result;
        fn get_source_count(count: Out<u32>) -> Result;
        fn get_source(index: u32, source: OutObject) -> Result;
        fn get_source_name(index: u32, name: OutObject) -> Result;
        fn get_library_count(count: Out<u32>) -> Result;
        fn get_library(index: u32, pdb: OutObject, name: OutObject) -> Result;
        fn get_flag_count(count: Out<u32>) -> Result;
        fn get_flag(index: u32, flag: OutObject) -> Result;
        fn get_argument_count(count: Out<u32>) -> Result;
        fn get_argument(index: u32, argument: OutObject) -> Result;
        fn get_pair_count(count: Out<u32>) -> Result;
        fn get_pair(index: u32, name: OutObject, value: OutObject) -> Result;
        fn get_define_count(count: Out<u32>) -> Result;
        fn get_define(index: u32, define: OutObject) -> Result;
        fn get_profile(profile: OutObject) -> Result;
        fn get_entry_point(name: OutObject) -> Result;
        fn get_main_file_name(name: OutObject) -> Result;
        fn get_hash(hash: OutObject) -> Result;
        fn get_name(name: OutObject) -> Result;
        fn get_version_info(version: OutObject) -> Result;
        fn get_toolchain(id: Out<u32>) -> Result;
        fn get_toolchain_data(data: OutObject) -> Result;
        fn get_whole_dxil(container: OutObject) -> Result;
        fn is_full() -> bool;
        fn is_only_reference() -> bool;
    }
}

/// What has been loaded, with the lists that the host goes through by index.
#[derive(Default)]
struct Loaded {
    info: DebugInfo,
    source_names: Vec<String>,
    flags: Vec<String>,
    arguments: Vec<String>,
    defines: Vec<String>,
}

impl Loaded {
    fn new(info: DebugInfo) -> Self {
        let source_names = info.sources.iter().map(|(name, _)| normalized(name)).collect();
        let defines = info.values("D").map(str::to_owned).collect();
        Self { source_names, flags: info.flags(), arguments: info.command_line(), defines, info }
    }
}

/// A name as DXC reports it: with the system's separator, and starting at the current folder unless it is absolute.
fn normalized(name: &str) -> String {
    let name = name.replace('\\', "/");
    let is_rooted = name.starts_with('/') || name.starts_with("./") || name.get(1..2) == Some(":");
    if is_rooted { name } else { format!("./{name}") }.replace('/', std::path::MAIN_SEPARATOR_STR)
}

fn nth<T>(list: &[T], index: u32) -> Result<&T> {
    list.get(index as usize).ok_or(Status::INVALID_ARGUMENT)
}

/// Where the host wants a text, which is null if there is none.
trait OutText {
    fn text(&self, text: Result<Option<&String>>) -> Result;
}

impl OutText for Out<Raw> {
    fn text(&self, text: Result<Option<&String>>) -> Result {
        self.fill(|| text?.filter(|text| !text.is_empty()).map_or(Ok(Raw::NULL), |text| basic_string(text)))
    }
}

impl OutText for OutObject {
    fn text(&self, text: Result<Option<&String>>) -> Result {
        self.fill(|| Ok(text?.filter(|text| !text.is_empty()).map(|text| blob::wide(text))))
    }
}

struct Reader(State<Loaded>);

pub fn create() -> Com {
    object!(Reader(State::default()) => IDxcPdbUtils2, IDxcPdbUtils)
}

/// The methods that both interfaces have, for one type of text.
macro_rules! shared_methods {
    ($text:ty) => {
        shared_methods!($text, get_source_count, get_source_name, source_names);
        shared_methods!($text, get_flag_count, get_flag, flags);
        shared_methods!($text, get_argument_count, get_argument, arguments);
        shared_methods!($text, get_define_count, get_define, defines);

        fn load(&self, pdb: Borrowed) -> Result {
            let (pdb, mut loaded) = (pdb.optional().ok_or(Status::NULL_POINTER)?, self.0.lock());
            *loaded = Loaded::default();
            *loaded = Loaded::new(debug_info(blob::bytes(pdb)?).map_err(|_| Status::INVALID_ARGUMENT)?);
            Ok(())
        }

        fn get_source(&self, index: u32, source: OutObject) -> Result {
            source.object(|| Ok(blob::utf8(nth(&self.0.lock().info.sources, index)?.1.as_str())))
        }

        fn get_pair_count(&self, count: Out<u32>) -> Result {
            count.set(self.0.lock().info.arguments.len() as u32)
        }

        fn get_pair(&self, index: u32, name: $text, value: $text) -> Result {
            let loaded = self.0.lock();
            let pair = nth(&loaded.info.arguments, index)?;
            name.text(Ok(Some(&pair.0))).and_then(|()| value.text(Ok(Some(&pair.1))))
        }

        fn get_profile(&self, profile: $text) -> Result {
            profile.text(Ok(self.0.lock().info.profile.as_ref()))
        }

        fn get_entry_point(&self, name: $text) -> Result {
            name.text(Ok(self.0.lock().info.entry_point.as_ref()))
        }

        fn get_main_file_name(&self, name: $text) -> Result {
            name.text(Ok(self.0.lock().source_names.first()))
        }

        fn get_name(&self, name: $text) -> Result {
            name.text(Ok(self.0.lock().info.name.as_ref()))
        }

        fn get_hash(&self, hash: OutObject) -> Result {
            hash.object(|| self.0.lock().info.hash.map(|hash| blob::binary(hash.to_vec())).ok_or(Status::FAILED))
        }

        fn get_version_info(&self, version: OutObject) -> Result {
            let recorded = self.0.lock().info.compiler.clone().ok_or(Status::FAILED);
            version.object(|| Ok(object!(Version(recorded?) => IDxcVersionInfo2, IDxcVersionInfo3)))
        }

        fn is_full(&self) -> bool {
            self.0.lock().info.is_full
        }
    };
    ($text:ty, $count:ident, $get:ident, $list:ident) => {
        fn $count(&self, count: Out<u32>) -> Result {
            count.set(self.0.lock().$list.len() as u32)
        }

        fn $get(&self, index: u32, text: $text) -> Result {
            text.text(nth(&self.0.lock().$list, index).map(Some))
        }
    };
}

/// DXC no longer implements the methods that compile again either.
impl IDxcPdbUtils for Reader {
    shared_methods!(Out<Raw>);

    fn get_full_pdb(&self, _: OutObject) -> Result {
        Err(Status::NOT_IMPLEMENTED)
    }

    fn set_compiler(&self, _: Borrowed) -> Result {
        Err(Status::NOT_IMPLEMENTED)
    }

    fn compile_for_full_pdb(&self, _: OutObject) -> Result {
        Err(Status::NOT_IMPLEMENTED)
    }

    fn override_arguments(&self, _: Raw, _: u32) -> Result {
        Err(Status::NOT_IMPLEMENTED)
    }

    fn override_root_signature(&self, _: Raw) -> Result {
        Err(Status::NOT_IMPLEMENTED)
    }
}

/// Libraries, a toolchain and the whole DXIL are only in a `PDBI` part, which the open-source DXC never writes.
impl IDxcPdbUtils2 for Reader {
    shared_methods!(OutObject);

    fn get_library_count(&self, count: Out<u32>) -> Result {
        count.set(0)
    }

    fn get_library(&self, _: u32, pdb: OutObject, _: OutObject) -> Result {
        pdb.object(|| Err(Status::INVALID_ARGUMENT))
    }

    fn get_toolchain(&self, id: Out<u32>) -> Result {
        id.set(0)
    }

    fn get_toolchain_data(&self, data: OutObject) -> Result {
        data.set(None)
    }

    fn get_whole_dxil(&self, container: OutObject) -> Result {
        container.set(None)
    }

    fn is_only_reference(&self) -> bool {
        self.0.lock().source_names.is_empty()
    }
}

/// The compiler that made a PDB.
struct Version(CompilerVersion);

fn narrow(text: &str) -> Result<Raw> {
    task_memory(&[text.as_bytes(), &[0]].concat())
}

impl IDxcVersionInfo for Version {
    fn get_version(&self, major: Out<u32>, minor: Out<u32>) -> Result {
        major.set(self.0.major).and_then(|()| minor.set(self.0.minor))
    }

    fn get_flags(&self, flags: Out<u32>) -> Result {
        flags.set(self.0.flags)
    }
}

impl IDxcVersionInfo2 for Version {
    fn get_commit_info(&self, count: Out<u32>, hash: Out<Raw>) -> Result {
        count.set(self.0.commit_count).and_then(|()| hash.fill(|| narrow(&self.0.commit)))
    }
}

impl IDxcVersionInfo3 for Version {
    fn get_custom_version_string(&self, text: Out<Raw>) -> Result {
        text.fill(|| narrow(&self.0.description))
    }
}
