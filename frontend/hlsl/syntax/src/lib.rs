//! HLSL source map, preprocessor and parser.
//!
//! The preprocessor turns the main file and all that it includes into one list of tokens, and the parser turns that
//! into an [`ast`]. Neither reads a file: includes come through [`Includes`].

pub mod ast;
mod builtin_names;
mod diagnostic;
mod lexed;
mod lexer;
mod literal;
mod parser;
mod preprocessor;
pub mod report;
mod source;
mod span;
mod stray;
mod symbol;
mod token;
pub mod warning;

pub use builtin_names::{BuiltinName, NumericName, ScalarName, VULKAN_TYPE_TEMPLATES, builtin_name};
pub use diagnostic::{Diagnostic, Diagnostics, Note, Severity};
pub use lexed::SourceFile;
pub use preprocessor::{Includes, NoIncludes};
pub use source::{Dependency, Position, SourceMap, decode};
pub use span::Span;
pub use symbol::{Interner, Symbol};

use hlsl_language::{LanguageVersion, Options, SourceOptions};

/// The main file of a compilation, and how to read it.
#[derive(Clone, Copy)]
pub struct Input<'i> {
    /// The name that diagnostics show, and that `#include "…"` is relative to.
    pub name: &'i str,
    /// UTF-8, or UTF-16 or UTF-32 with a byte-order mark.
    pub bytes: &'i [u8],
    pub source_options: &'i SourceOptions,
    pub options: &'i Options,
    /// Is told the name of each phase as it ends.
    pub end_step: &'i dyn Fn(&'static str),
}

/// Preprocesses and parses a file. After an error, the tree holds what could be read.
pub fn parse<'a>(
    input: Input<'_>,
    includes: &mut dyn Includes,
    interner: &Interner<'a>,
    sources: &mut SourceMap,
    diagnostics: &mut Diagnostics,
) -> ast::TranslationUnit<'a> {
    let tokens = preprocessor::run(input, includes, interner, sources, diagnostics);
    (input.end_step)("preprocess");
    let unit = tokens.map(|tokens| parser::run(&tokens, input.source_options.version, interner, diagnostics));
    (input.end_step)("parse");
    unit.unwrap_or_default()
}

/// Preprocesses a file only for its [root signature](ast::TranslationUnit::root_signature).
pub fn parse_root_signature<'a>(
    input: Input<'_>,
    includes: &mut dyn Includes,
    interner: &Interner<'a>,
    sources: &mut SourceMap,
    diagnostics: &mut Diagnostics,
) -> Option<ast::TranslationUnit<'a>> {
    let mut tokens = preprocessor::run(input, includes, interner, sources, diagnostics)?;
    tokens.list.drain(..tokens.list.len() - 1);
    tokens.pack_matrix.clear();
    Some(parser::run(&tokens, input.source_options.version, interner, diagnostics))
}

/// Preprocesses a file into text that compiles to the same thing, with `#line` directives.
pub fn preprocess(
    input: Input<'_>,
    includes: &mut dyn Includes,
    sources: &mut SourceMap,
    diagnostics: &mut Diagnostics,
) -> String {
    let arena = bumpalo::Bump::new();
    let tokens = preprocessor::run(input, includes, &Interner::new(&arena), sources, diagnostics);
    let root_signature = input.source_options.root_signature_macro.as_deref();
    tokens.map(|tokens| preprocessor::print(&tokens, root_signature, sources)).unwrap_or_default()
}

/// Parses the compiler's own HLSL 2021 declarations, without a preprocessor. Every span is [`Span::NONE`].
///
/// # Panics
///
/// If the text has a syntax error.
pub fn parse_builtin<'a>(text: &str, interner: &Interner<'a>) -> ast::TranslationUnit<'a> {
    let mut tokens = token::Tokens::default();
    let mut lexer = lexer::Lexer::new(text.into(), 0);
    loop {
        let token = lexer.next(interner);
        tokens.push(token::Token { span: Span::NONE, ..token });
        if token.kind == token::Kind::End {
            break;
        }
    }
    let mut diagnostics = Diagnostics::default();
    let unit = parser::run(&tokens, LanguageVersion::V2021, interner, &mut diagnostics);
    assert!(diagnostics.is_empty(), "a built-in declaration does not parse: {diagnostics:?}");
    unit
}
