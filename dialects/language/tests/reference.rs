//! Generates `docs/intrinsics.md` from the table. `UPDATE_DOCS=1 cargo test -p hlsl-language` rewrites the page.

use hlsl_language::intrinsic::{Direction, DxForm, Effects, Element, Emits, Extent, Pattern, Row, SpirvForm};
use hlsl_language::{Intrinsic, Keyword, Scalar, Scalars, ShaderModel, Stage};
use std::{env, fs, path::Path};

const INTRODUCTION: &str = "\
# Intrinsics

Every operator and intrinsic function is one row of the table in `dialects/language/src/intrinsic/rows`. This page is
generated from it by `UPDATE_DOCS=1 cargo test -p hlsl-language`.

`T` is one of the row's types, the same at each use; an argument of another type is converted. After a type, `<>` is a
scalar, vector or matrix, `<n>` a scalar or vector, and `<r,c>` a matrix, again the same at each use. An `out` parameter
is a further result of the operation. A *convergent* operation depends on which lanes are active, and is never moved.

A target's column names the instruction that computes the row. *Expanded* rows are rewritten in terms of other rows
first, *special* ones are lowered by code of their own, and a dash is an error.
";

fn pattern(pattern: Pattern) -> String {
    let element = match pattern.element {
        Element::Generic => "T",
        Element::Fixed(scalar) => scalar.word(),
        Element::SameWidth => "U",
    };
    let extent = match pattern.extent {
        Extent::Any => "<>",
        Extent::Vector => "<n>",
        Extent::Matrix => "<r,c>",
        Extent::Square => "<r,r>",
        Extent::Transposed => "<c,r>",
        Extent::Factor | Extent::Product => "<…>",
        Extent::Fixed(1) => "",
        Extent::Fixed(length) => return format!("{element}{length}"),
    };
    format!("{element}{extent}")
}

fn declaration(row: &Row) -> String {
    let parameters = row.signature.parameters.iter().map(|parameter| {
        let direction = match parameter.direction {
            Direction::In => "",
            Direction::Out => "out ",
            Direction::Reference => "inout ",
        };
        format!("{direction}{} {}", pattern(parameter.pattern), parameter.name)
    });
    let parameters = if row.signature.formatted { "format, …".into() } else { Vec::from_iter(parameters).join(", ") };
    let name = if row.name.is_empty() { row.op } else { row.name };
    format!("`{} {name}({parameters})`", row.signature.result.map_or("void".into(), pattern))
}

fn types(row: &Row) -> String {
    if row.signature.parameters.iter().all(|parameter| parameter.pattern.element != Element::Generic) {
        return String::new();
    }
    let classes = [
        (Scalars::ANY, "any"),
        (Scalars::NUMBER, "numbers"),
        (Scalars::INTEGER, "integers"),
        (Scalars::INTEGER.union(Scalars::BOOL), "integers, bool"),
    ];
    match classes.iter().find(|(class, _)| *class == row.signature.scalars) {
        Some((_, name)) => (*name).into(),
        None => Vec::from_iter(row.signature.scalars.iter().map(Scalar::word)).join(", "),
    }
}

fn description(row: &Row) -> String {
    let mut text = row.doc.replace('|', "\\|");
    if row.effects == Effects::Convergent {
        text += " Convergent.";
    }
    let stages = Stage::ALL.iter().filter(|&&stage| stage != Stage::Library);
    let available = Vec::from_iter(stages.clone().filter_map(|&stage| Some((stage, row.minimum_model(stage)?))));
    let since = |model| if model == ShaderModel::OLDEST { String::new() } else { format!(" ({model})") };
    if available.len() < stages.count() {
        let names = Vec::from_iter(available.iter().map(|&(stage, model)| format!("{stage}{}", since(model))));
        text += &format!(" Stages: {}.", names.join(", "));
    } else if available[0].1 != ShaderModel::OLDEST {
        text += &format!(" From shader model {}.", available[0].1);
    }
    text
}

fn forms(row: &Row, form: impl Fn(&Row, Scalar) -> Option<String>) -> String {
    let lowered = match row.emits {
        Emits::Operation => row,
        Emits::Other(other) => other.row(),
        Emits::Atomic(_) | Emits::NonUniform => return "special".into(),
    };
    let fallback = if lowered.has_expansion() { "expanded" } else { "–" };
    let mut forms = Vec::new();
    for scalar in row.signature.scalars.iter() {
        let form = form(lowered, scalar).unwrap_or(fallback.into());
        if !forms.contains(&form) {
            forms.push(form);
        }
    }
    forms.join(", ")
}

fn dx(row: &Row, scalar: Scalar) -> Option<String> {
    Some(match row.dx(scalar)? {
        DxForm::Instruction(name) | DxForm::Operation(name, _) => format!("`{name}`"),
        DxForm::Compare(predicate) => format!("`{}cmp {predicate}`", if scalar.is_float() { "f" } else { "i" }),
        DxForm::Custom => "special".into(),
    })
}

fn spirv(row: &Row, scalar: Scalar) -> Option<String> {
    Some(match row.spirv(scalar)? {
        SpirvForm::Core(name) | SpirvForm::Subgroup(name, _) => format!("`Op{name}`"),
        SpirvForm::Glsl(name) => format!("`{name}`"),
        SpirvForm::Custom => "special".into(),
    })
}

fn operation(row: &Row) -> &'static str {
    match row.emits {
        Emits::Operation => row.op,
        Emits::Other(other) => other.row().op,
        Emits::Atomic(_) => "atomic",
        Emits::NonUniform => "non_uniform",
    }
}

fn table(title: &str, rows: impl Iterator<Item = &'static Row>) -> String {
    let line = |row| {
        let (dx, spirv) = (forms(row, dx), forms(row, spirv));
        let cells = [declaration(row), types(row), description(row), format!("`hlsl.{}`", operation(row)), dx, spirv];
        format!("| {} |\n", cells.join(" | "))
    };
    let heading = "| Signature | `T` | Meaning | Operation | DXIL | SPIR-V |\n|---|---|---|---|---|---|";
    format!("\n## {title}\n\n{heading}\n{}", rows.map(line).collect::<String>())
}

#[test]
fn the_reference_page_is_current() {
    let rows = Intrinsic::ALL.iter().map(|intrinsic| intrinsic.row());
    let mut functions = Vec::from_iter(rows.clone().filter(|row| !row.name.is_empty()));
    functions.sort_by_key(|row| row.name.to_lowercase());
    let page = INTRODUCTION.to_owned()
        + &table("Functions", functions.into_iter())
        + &table("Operators and steps of expansions", rows.filter(|row| row.name.is_empty()));

    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/intrinsics.md");
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &page).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == page, "docs/intrinsics.md is out of date: rerun with UPDATE_DOCS=1");
}
