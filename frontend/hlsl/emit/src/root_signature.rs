//! Finds the root signature of a compilation, and points at its errors.

use crate::Imported;
use hlsl_language::{Options, Target};
use hlsl_root_signature::{Error, RootSignature};
use hlsl_sema::tree::Subobject;
use hlsl_syntax::ast::{Text, TranslationUnit};
use hlsl_syntax::{Diagnostics, Includes, Input, Interner, SourceMap};

fn report(error: &Error, text: Text<'_>, unit: &TranslationUnit<'_>, diagnostics: &mut Diagnostics) {
    diagnostics.error(unit.span_within(text, error.offset), error.to_string());
}

/// The text of a shader's root signature: that of `-rootsig-define`, or else that of the entry point's attribute.
pub(crate) fn of_shader<'a>(
    attribute: Option<Text<'a>>,
    unit: &TranslationUnit<'a>,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Option<Text<'a>> {
    let text = unit.root_signature.or(attribute).filter(|_| options.target == Target::Dxil)?;
    if let Err(error) = RootSignature::parse(text.text, options.root_signature_version) {
        report(&error, text, unit, diagnostics);
    }
    Some(text)
}

pub(crate) fn check_subobjects(
    subobjects: &[Subobject<'_>],
    unit: &TranslationUnit<'_>,
    options: &Options,
    diagnostics: &mut Diagnostics,
) {
    for subobject in subobjects.iter().filter(|it| it.kind.is_root_signature() && options.target == Target::Dxil) {
        let text = subobject.texts[0];
        if let Err(error) = RootSignature::parse_subobject(subobject.kind, text.text, options.root_signature_version) {
            report(&error, text, unit, diagnostics);
        }
    }
}

/// For the `rootsig_1_x` profiles: the root signature in the macro that the source options name. The rest of the file
/// is only preprocessed.
pub fn import_root_signature(input: Input<'_>, includes: &mut dyn Includes) -> Imported<RootSignature> {
    let arena = bumpalo::Bump::new();
    let (mut sources, mut diagnostics) = (SourceMap::default(), Diagnostics::default());
    let unit =
        hlsl_syntax::parse_root_signature(input, includes, &Interner::new(&arena), &mut sources, &mut diagnostics);
    let product =
        unit.and_then(|unit| standalone(&unit, input, &mut diagnostics)).filter(|_| !diagnostics.has_errors());
    Imported { product, diagnostics, sources }
}

fn standalone(unit: &TranslationUnit<'_>, input: Input<'_>, diagnostics: &mut Diagnostics) -> Option<RootSignature> {
    let Some(text) = unit.root_signature else {
        let name = input.source_options.root_signature_macro.as_deref().unwrap_or_default();
        diagnostics.error(unit.end, format!("the macro '{name}', which is to hold the root signature, is not defined"));
        return None;
    };
    let parsed = RootSignature::parse_standalone(text.text, input.options.root_signature_version);
    parsed.inspect_err(|error| report(error, text, unit, diagnostics)).ok()
}
