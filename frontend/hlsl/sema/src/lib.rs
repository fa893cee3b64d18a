//! HLSL semantic analysis: a syntax tree in, a typed [`tree`] out.
//!
//! One `Checker` walks the declarations in order. It folds constants as it builds, so a constant expression is simply
//! one that has become `ExpressionKind::Constant`. A template is instantiated by checking its syntax again in a scope
//! that binds its parameters.

mod attribute;
mod attribute_sites;
mod build;
mod checker;
mod conversion;
mod declaration;
mod expression;
mod flatten;
mod flow;
mod inline_spirv;
mod library;
mod lint;
mod node;
mod numeric;
mod predefined;
mod ray;
mod resource;
mod scope;
mod spelling;
mod stage;
mod statement;
mod template;
pub mod tree;
mod type_queries;
mod type_syntax;
mod types;

use hlsl_language::{Options, SourceOptions};
use hlsl_syntax::{Diagnostics, Interner, ast};

/// Checks a translation unit that has no syntax errors. There is a program exactly when no error has been reported.
pub fn check<'a>(
    unit: &ast::TranslationUnit<'a>,
    interner: &Interner<'a>,
    source: &SourceOptions,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Option<tree::Program<'a>> {
    let mut checker = checker::Checker::new(interner, source, options, diagnostics);
    checker.file_declarations(unit.declarations);
    checker.finish()
}
