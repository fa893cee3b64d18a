//! Any bytes as a source file, which is also every header that ends in `.h`.

#![no_main]

use hlsl_language::{Options, SourceOptions};
use hlsl_syntax::{Diagnostics, Includes, Input, SourceMap};
use std::io::{self, ErrorKind};

struct Itself<'b>(&'b [u8]);

impl Includes for Itself<'_> {
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        if path.ends_with(".h") { Ok(self.0.to_vec()) } else { Err(ErrorKind::NotFound.into()) }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source_options = &mut SourceOptions::default();
    source_options.root_signature_macro = Some("RS".to_owned());
    let input = Input { name: "main.hlsl", bytes, source_options, options: &Options::default(), end_step: &|_| {} };
    let (mut sources, mut diagnostics) = (SourceMap::default(), Diagnostics::default());
    hlsl_syntax::preprocess(input, &mut Itself(bytes), &mut sources, &mut diagnostics);
    for diagnostic in diagnostics.iter().take(100) {
        sources.pragma_level(diagnostic);
        sources.explain(diagnostic).render(Default::default());
    }
});
