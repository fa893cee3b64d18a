//! Any text as a root signature of either version.

#![no_main]

use hlsl_language::{Keyword, RootSignatureVersion};
use hlsl_root_signature::RootSignature;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for &version in RootSignatureVersion::ALL {
        for parse in [RootSignature::parse, RootSignature::parse_standalone] {
            match parse(text, version) {
                Ok(signature) => assert_eq!(signature.to_bytes().len() % 4, 0, "the binary form is whole words"),
                Err(error) => assert!(text.is_char_boundary(error.offset), "the error points into the text"),
            }
        }
    }
});
