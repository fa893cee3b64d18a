//! The subobjects of a library.

use super::{joined, set_bits, word};
use crate::Container;
use crate::container::RuntimeTables;
use crate::error::Result;

const STATE_FLAGS: &str = "ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITIONS \
                           ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS ALLOW_STATE_OBJECT_ADDITIONS";
const PIPELINE_FLAGS: &str = "SKIP_TRIANGLES SKIP_PROCEDURAL_PRIMITIVES";
const FIRST_PIPELINE_FLAG: u32 = 8;

pub(super) fn list(text: &mut String, container: &Container) -> Result<()> {
    let Some(tables) = container.part(*b"RDAT").map(RuntimeTables::read).transpose()? else { return Ok(()) };
    let subobjects = tables.subobjects()?;
    if subobjects.is_empty() {
        return Ok(());
    }
    put!(text, ";\n; Subobjects:\n;\n");
    for [kind, name, fields @ ..] in subobjects {
        let (kind, value) = describe(&tables, kind, fields)?;
        put!(text, ";  {kind} {} = {{ {value} }};\n", tables.text(name)?);
    }
    put!(text, ";\n");
    Ok(())
}

/// The name of the kind, and what stands between the braces.
fn describe(
    tables: &RuntimeTables,
    kind: u32,
    [first, second, third, fourth]: [u32; 4],
) -> Result<(&'static str, String)> {
    let quoted = |offset| tables.text(offset).map(|text| format!("\"{text}\""));
    Ok(match kind {
        0 => ("StateObjectConfig", flags("STATE_OBJECT_FLAG", STATE_FLAGS, first)),
        1 => ("GlobalRootSignature", format!("<{second} bytes>")),
        2 => ("LocalRootSignature", format!("<{second} bytes>")),
        8 => {
            let exports: Vec<_> = tables.indices(second)?.into_iter().map(quoted).collect::<Result<_>>()?;
            ("SubobjectToExportsAssociation", format!("{}, {{ {} }} ", quoted(first)?, exports.join(", ")))
        }
        9 => ("RaytracingShaderConfig", format!("MaxPayloadSizeInBytes = {first}, MaxAttributeSizeInBytes = {second}")),
        10 => ("RaytracingPipelineConfig", format!("MaxTraceRecursionDepth = {first}")),
        11 => {
            let ty = word("Triangle ProceduralPrimitive", first);
            let (any, closest, intersection) = (quoted(second)?, quoted(third)?, quoted(fourth)?);
            let shaders = format!("Anyhit = {any}, Closesthit = {closest}, Intersection = {intersection}");
            ("HitGroup", format!("HitGroupType = {ty}, {shaders}"))
        }
        12 => {
            let flags = flags("RAYTRACING_PIPELINE_FLAG", PIPELINE_FLAGS, second >> FIRST_PIPELINE_FLAG);
            ("RaytracingPipelineConfig1", format!("MaxTraceRecursionDepth = {first}, Flags = {flags}"))
        }
        _ => ("<invalid kind>", String::new()),
    })
}

fn flags(prefix: &str, names: &'static str, bits: u32) -> String {
    let name = |bit| format!("{prefix}_{}", word(names, bit));
    if bits == 0 { "0".to_owned() } else { joined(set_bits(bits.into()).map(name), " | ") }
}
