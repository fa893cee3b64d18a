//! The comments on the parts `SFI0`, `ILDN`, `HASH` and `PSV0`.

use super::{joined, set_bits, word};
use crate::Container;
use crate::container::Fields;
use crate::error::Result;
use hlsl_language::Stage;

/// By the bits of the `SFI0` part.
const FEATURES: &str = "\
Double-precision floating point
Raw and Structured buffers
UAVs at every shader stage
64 UAV slots
Minimum-precision data types
Double-precision extensions for 11.1
Shader extensions for 11.1
Comparison filtering for feature level 9
Tiled resources
PS Output Stencil Ref
PS Inner Coverage
Typed UAV Load Additional Formats
Raster Ordered UAVs
SV_RenderTargetArrayIndex or SV_ViewportArrayIndex from any shader feeding rasterizer
Wave level operations
64-Bit integer
View Instancing
Barycentrics
Use native low precision
Shading Rate
Raytracing tier 1.1 features
Sampler feedback
64-bit Atomics on Typed Resources
64-bit Atomics on Group Shared
Derivatives in mesh and amplification shaders
Resource descriptor heap indexing
Sampler descriptor heap indexing
Wave Matrix
64-bit Atomics on Heap Resources
Advanced Texture Ops
Writeable MSAA Textures
SampleCmp with gradient or bias
Extended command info";

const FIRST_OPTIONAL_FEATURE: u32 = 40;
const OPTIONAL_FEATURES: &str = "Function uses derivatives\nFunction requires visible group";

pub(super) fn features(text: &mut String, container: &Container) -> Result<()> {
    let Some(part) = container.part(*b"SFI0") else { return Ok(()) };
    let [low, high] = Fields::new(part, "the SFI0 part").words()?.map(u64::from);
    let mut note = |heading, names: &str, bits| {
        if bits != 0 {
            put!(text, "{heading}:\n");
            set_bits(bits).filter_map(|bit| names.lines().nth(bit)).for_each(|name| put!(text, ";       {name}\n"));
            put!(text, ";\n");
        }
    };
    let bits = high << 32 | low;
    note(";\n; Note: shader requires additional functionality", FEATURES, bits);
    note("; Note: shader has optional feature flags set", OPTIONAL_FEATURES, bits >> FIRST_OPTIONAL_FEATURE);
    Ok(())
}

/// The name of the PDB, and the hash.
pub(super) fn identity(text: &mut String, container: &Container) -> Result<()> {
    if let Some(part) = container.part(*b"ILDN") {
        put!(text, "; shader debug name: {}\n", Fields::new(part, "the ILDN part").at(4)?.text()?);
    }
    if let Some(part) = container.part(*b"HASH") {
        let mut fields = Fields::new(part, "the HASH part");
        let note = if fields.word()? & 1 == 1 { " (includes source)" } else { "" };
        let digits = joined(fields.bytes(16)?.iter().map(|byte| format!("{byte:02x}")), "");
        put!(text, "; shader hash: {digits}{note}\n");
    }
    Ok(())
}

pub(super) fn pipeline(text: &mut String, container: &Container, stage: Stage) -> Result<()> {
    let Some(part) = container.part(*b"PSV0") else { return Ok(()) };
    let mut fields = Fields::new(part, "the PSV0 part");
    let size = fields.word()?;
    // Older versions of the record end sooner.
    let mut record = Fields::new(fields.bytes(size)?, "the PSV0 part");
    let [first, second, third, fourth] = record.words()?;
    let ([least_lanes, most_lanes], [stage_word, _, _]) = (record.words()?, record.words().unwrap_or_default());
    let threads = record.words().map_or(String::new(), |[x, y, z]| format!("; NumThreads=({x},{y},{z})\n"));

    put!(text, ";\n; Pipeline Runtime Information: \n;\n");
    match stage {
        Stage::Vertex => put!(text, "; Vertex Shader\n; OutputPositionPresent={}\n", first & 1),
        Stage::Hull => {
            put!(text, "; Hull Shader\n; InputControlPointCount={first}\n; OutputControlPointCount={second}\n");
            put!(text, "; Domain={}\n", word("invalid isoline tri quad", third));
            put!(text, "; OutputPrimitive={}\n", word("invalid point line triangle_cw triangle_ccw", fourth));
        }
        Stage::Domain => {
            put!(text, "; Domain Shader\n; InputControlPointCount={first}\n; OutputPositionPresent={}\n", second & 1);
        }
        Stage::Geometry => {
            let primitive = match first {
                8..40 => format!("patch{}", first - 7),
                _ => word("invalid point line triangle invalid invalid lineadj triangleadj", first).to_owned(),
            };
            put!(text, "; Geometry Shader\n; InputPrimitive={primitive}\n");
            put!(text, "; OutputTopology={}\n", word("invalid point invalid line invalid triangle", second));
            put!(text, "; OutputStreamMask={third}\n; OutputPositionPresent={}\n", fourth & 1);
        }
        Stage::Pixel => {
            put!(text, "; Pixel Shader\n; DepthOutput={}\n; SampleFrequency={}\n", first & 1, first >> 8 & 1)
        }
        Stage::Compute => {
            put!(text, "; Compute Shader\n{threads}");
            match (least_lanes, most_lanes) {
                (0, _) => {}
                _ if least_lanes == most_lanes => put!(text, "; WaveSize={least_lanes}\n"),
                _ => put!(text, "; WaveSize=({least_lanes},{most_lanes})\n"),
            }
        }
        Stage::Mesh => {
            let topology = word("undefined line triangle", stage_word >> 24);
            put!(text, "; Mesh Shader\n; MeshOutputTopology={topology}\n{threads}");
        }
        Stage::Amplification => put!(text, "; Amplification Shader\n{threads}"),
        _ => {}
    }
    put!(text, ";\n");
    Ok(())
}
