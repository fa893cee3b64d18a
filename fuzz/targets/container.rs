//! Any bytes as a DXIL container: its parts, its listing and its reflection.

#![no_main]

use hlsl_dxil::Container;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // No mutation would get past the checksum.
    let Ok(container) = Container::parse_ignoring_checksum(bytes) else { return };
    let rewritten = container.to_bytes();
    let again = Container::parse(&rewritten).expect("what is written can be read");
    assert_eq!(again.parts().len(), container.parts().len(), "writing keeps every part");
    _ = hlsl_reflection::disassemble(&rewritten);
    _ = hlsl_reflection::Reflection::of_object(&rewritten);
});
