//! Any bytes as a root signature: in the binary form, and as the text of either version.

#![no_main]

use hlsl_language::{Keyword, RootSignatureVersion};
use hlsl_root_signature::RootSignature;

fn check_round_trip(signature: &RootSignature) {
    let bytes = signature.to_bytes();
    let decoded = RootSignature::from_bytes(&bytes).expect("what is written can be read");
    assert_eq!(decoded.to_bytes(), bytes, "the binary form loses nothing");
    let text = decoded.to_string();
    let parsed = RootSignature::parse_standalone(&text, decoded.version()).expect("what is printed can be parsed");
    assert_eq!(parsed.to_bytes(), bytes, "the text loses nothing");
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(signature) = RootSignature::from_bytes(bytes) {
        _ = signature.to_string();
    }
    let Ok(text) = str::from_utf8(bytes) else { return };
    for &version in RootSignatureVersion::ALL {
        for parse in [RootSignature::parse, RootSignature::parse_standalone] {
            match parse(text, version) {
                Ok(signature) => check_round_trip(&signature),
                Err(error) => assert!(text.is_char_boundary(error.offset), "the error points into the text"),
            }
        }
    }
});
