//! Any bytes through the parser and the checker. The length chooses the profile, the version and the target.

#![no_main]

use hlsl_language::{Keyword, LanguageVersion, Options, Profile, SourceOptions, Target};
use hlsl_syntax::{Diagnostics, Input, Interner, NoIncludes, SourceMap};

const PROFILES: [&str; 9] = ["cs_6_8", "ps_6_8", "vs_6_0", "gs_6_0", "hs_6_0", "ds_6_0", "ms_6_5", "as_6_5", "lib_6_8"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let choice = bytes.len();
    let (mut source_options, mut options) = (SourceOptions::default(), Options::default());
    source_options.version = LanguageVersion::ALL.get(choice % 7).copied().unwrap_or_default();
    options.profile = Profile::parse(PROFILES[choice % PROFILES.len()]).expect("the profile is well spelt");
    options.target = if choice.is_multiple_of(2) { Target::Dxil } else { Target::Spirv };
    options.native_16bit = choice.is_multiple_of(5);
    let (source_options, options) = (&source_options, &options);
    let arena = bumpalo::Bump::new();
    let interner = Interner::new(&arena);
    let (mut sources, mut diagnostics) = (SourceMap::default(), Diagnostics::default());
    let input = Input { name: "main.hlsl", bytes, source_options, options, end_step: &|_| {} };
    let unit = hlsl_syntax::parse(input, &mut NoIncludes, &interner, &mut sources, &mut diagnostics);
    if !diagnostics.has_errors() {
        let program = hlsl_sema::check(&unit, &interner, source_options, options, &mut diagnostics);
        assert_eq!(program.is_none(), diagnostics.has_errors(), "there is a program or an error, and never both");
    }
    for diagnostic in diagnostics.iter().take(10) {
        sources.explain(diagnostic).render(Default::default());
    }
});
