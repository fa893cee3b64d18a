//! Any bytes as a DXIL container: its parts, its bitcode and the metadata of its program.

#![no_main]

use hlsl_dxil::program::Program;
use hlsl_dxil::{Container, bitcode};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // No mutation would get past the checksum.
    let Ok(container) = Container::parse_ignoring_checksum(bytes) else { return };
    let rewritten = container.to_bytes();
    let again = Container::parse(&rewritten).expect("what is written can be read");
    assert_eq!(again.parts().len(), container.parts().len(), "writing keeps every part");
    for name in [*b"DXIL", *b"STAT", *b"ILDB"] {
        if let Ok(module) = container.bitcode(name).and_then(bitcode::read) {
            _ = Program::read(&module);
        }
    }
});
