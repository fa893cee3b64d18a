//! The tables of signatures: first as the container's parts have them, and later as the metadata does.

use super::word;
use crate::Container;
use crate::budget::Budget;
use crate::container::Fields;
use crate::error::Result;
use crate::numbers::NO_REGISTER;
use crate::program::Entry;
use hlsl_language::{Keyword, Stage};

pub(super) fn of_parts(text: &mut String, container: &Container, budget: &Budget) -> Result<()> {
    for (name, title) in [(*b"ISG1", "Input"), (*b"OSG1", "Output"), (*b"PSG1", "Patch Constant")] {
        if let Some(part) = container.part(name) {
            of_part(text, title, Fields::new(part, "a signature"), name == *b"ISG1", budget)?;
        }
    }
    Ok(())
}

fn of_part(text: &mut String, title: &str, part: Fields, is_input: bool, budget: &Budget) -> Result<()> {
    let [count, offset] = { part }.words()?;
    let mut fields = part.at(offset)?;
    let records: Vec<[u32; 8]> = (0..count).map(|_| fields.words()).collect::<Result<_>>()?;
    let has_streams = records.iter().any(|&[stream, ..]| stream != 0);

    put!(text, ";\n; {title} signature:\n;\n");
    put!(text, "; Name                 Index   Mask Register SysValue  Format   Used\n");
    put!(text, "; -------------------- ----- ------ -------- -------- ------- ------\n");
    for [stream, name, index, value, ty, register, masks, _] in records {
        let name = part.at(name)?.text()?;
        budget.spend(name.len())?;
        let label = if has_streams { format!("m{stream}:{name:17}") } else { format!("{name:20}") };
        // An output's mask says what is never written.
        let used = (if is_input { masks >> 8 } else { !masks >> 8 }) as u8;
        let (place, used) = match register {
            NO_REGISTER => {
                (format!("    N/A{}", special_register(&name, value)), ["YES", "NO"][usize::from(used == 0)].into())
            }
            _ => (format!("   {} {register:8}", columns(masks as u8)), columns(used)),
        };
        let format = word("unknown uint int float uint16 int16 fp16 uint64 int64 double", ty);
        put!(text, "; {label} {index:5}{place}{:>9}{format:>8}{used:>7}\n", system_value(value));
    }
    put!(text, "{}\n", if count == 0 { "; no parameters" } else { ";" });
    Ok(())
}

/// `x z `
fn columns(mask: u8) -> String {
    "xyzw".char_indices().map(|(bit, name)| if mask >> bit & 1 == 1 { name } else { ' ' }).collect()
}

fn special_register(semantic: &str, system_value: u32) -> &'static str {
    const PRIMITIVE_ID: u32 = 7;

    match semantic.to_ascii_lowercase().as_str() {
        "sv_depth" => "   oDepth",
        "sv_depthgreaterequal" => " oDepthGE",
        "sv_depthlessequal" => " oDepthLE",
        "sv_coverage" => "    oMask",
        "sv_stencilref" => "    oStencilRef",
        _ if system_value == PRIMITIVE_ID => "   primID",
        _ => "  special",
    }
}

/// By Direct3D's `D3D_NAME`.
fn system_value(number: u32) -> &'static str {
    match number {
        1..=10 => word("POS CLIPDST CULLDST RTINDEX VPINDEX VERTID PRIMID INSTID FFACE SAMPLE", number - 1),
        11..=16 => word("QUADEDGE QUADINT TRIEDGE TRIINT LINEDET LINEDEN", number - 11),
        23..=25 => word("BARYCEN SHDINGRATE CULLPRIM", number - 23),
        64..=70 => word("TARGET DEPTH COVERAGE DEPTHGE DEPTHLE STENCILREF INNERCOV", number - 64),
        _ => "NONE",
    }
}

pub(super) fn of_entry(text: &mut String, entry: &Entry) {
    const INTERPOLATIONS: [&str; 8] = [
        "",
        "nointerpolation",
        "linear",
        "centroid",
        "noperspective",
        "noperspective centroid",
        "sample",
        "noperspective sample",
    ];

    let titles = match entry.stage {
        Stage::Mesh => ["Input", "Vertex Output", "Primitive Output"],
        _ => ["Input", "Output", "Patch Constant"],
    };
    for (title, elements) in titles.into_iter().zip(&entry.signatures).filter(|(_, elements)| !elements.is_empty()) {
        put!(text, ";\n; {title} signature:\n;\n");
        put!(text, "; Name                 Index             InterpMode DynIdx\n");
        put!(text, "; -------------------- ----- ---------------------- ------\n");
        for element in elements {
            let (declared, indexed) = (&element.declared, columns(element.indexed).replace(' ', ""));
            let interpolation = INTERPOLATIONS[declared.interpolation.index()];
            put!(text, "; {:20} {:5} {interpolation:>22}{indexed:>7}\n", declared.semantic, declared.indices[0]);
        }
    }
}
