//! Any bytes as a compiled shader: a DXIL container, a PDB or a SPIR-V module.

#![no_main]

use hlsl_dxil::{Container, DebugInfo};

fn read(bytes: &[u8]) {
    _ = hlsl_reflection::disassemble(bytes);
    _ = hlsl_reflection::Reflection::of_object(bytes);
    _ = DebugInfo::read(bytes, |_| Vec::new());
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // No mutation would get past the checksum, so a container is signed anew.
    let Ok(container) = Container::parse_ignoring_checksum(bytes) else { return read(bytes) };
    let rewritten = container.to_bytes();
    let again = Container::parse(&rewritten).expect("what is written can be read");
    assert_eq!(again.parts().len(), container.parts().len(), "writing keeps every part");
    read(&rewritten);
});
