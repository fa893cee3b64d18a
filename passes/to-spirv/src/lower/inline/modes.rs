//! Which stages can have each execution mode, and which modes exclude each other.

use super::built_ins::{GROUPED, Stages};
use crate::lower::Lowering;
use hlsl_ir::inline_spirv::Field;
use hlsl_ir::{Op, Result};
use hlsl_language::Stage::*;
use spirv::ExecutionMode::{self, *};

/// `None` is any stage.
fn stages_of(mode: ExecutionMode) -> Option<Stages> {
    Some(match family(mode) {
        _ if matches!(mode, OriginLowerLeft | PixelCenterInteger) => &[],
        _ if mode == Triangles => &[Geometry, Hull, Domain],
        _ if mode == OutputPoints => &[Geometry, Mesh],
        _ if matches!(mode, Quads | Isolines) => &[Hull, Domain],
        _ if matches!(mode, OutputLinesEXT | OutputTrianglesEXT) => &[Mesh],
        Invocations | InputPoints | OutputPoints => &[Geometry],
        SpacingEqual | VertexOrderCw | PointMode => &[Hull, Domain],
        OutputVertices => &[Geometry, Hull, Domain, Mesh],
        OutputPrimitivesEXT => &[Mesh],
        QuadDerivativesKHR => &[Pixel, Compute],
        Xfb => &[Vertex, Domain, Geometry],
        LocalSize | DerivativeGroupQuadsKHR => GROUPED,
        OriginUpperLeft | EarlyFragmentTests | EarlyAndLateFragmentTestsAMD | PostDepthCoverage => &[Pixel],
        DepthReplacing | DepthGreater | PixelInterlockOrderedEXT | RequireFullQuadsKHR => &[Pixel],
        StencilRefReplacingEXT | StencilRefLessFrontAMD | StencilRefLessBackAMD => &[Pixel],
        NonCoherentColorAttachmentReadEXT | NonCoherentDepthAttachmentReadEXT => &[Pixel],
        NonCoherentStencilAttachmentReadEXT | NonCoherentTileAttachmentReadQCOM => &[Pixel],
        _ => return None,
    })
}

/// One mode that stands for all those of which an entry point can have only one.
pub(in crate::lower) fn family(mode: ExecutionMode) -> ExecutionMode {
    match mode {
        LocalSizeId => LocalSize,
        DerivativeGroupLinearKHR => DerivativeGroupQuadsKHR,
        DepthLess | DepthUnchanged => DepthGreater,
        SpacingFractionalEven | SpacingFractionalOdd => SpacingEqual,
        VertexOrderCcw => VertexOrderCw,
        InputLines | InputLinesAdjacency | InputTrianglesAdjacency | Triangles | Quads | Isolines => InputPoints,
        OutputLineStrip | OutputTriangleStrip | OutputLinesEXT | OutputTrianglesEXT => OutputPoints,
        PixelInterlockUnorderedEXT | SampleInterlockOrderedEXT | SampleInterlockUnorderedEXT => {
            PixelInterlockOrderedEXT
        }
        ShadingRateInterlockOrderedEXT | ShadingRateInterlockUnorderedEXT => PixelInterlockOrderedEXT,
        StencilRefUnchangedFrontAMD | StencilRefGreaterFrontAMD => StencilRefLessFrontAMD,
        StencilRefUnchangedBackAMD | StencilRefGreaterBackAMD => StencilRefLessBackAMD,
        _ => mode,
    }
}

/// Whether a mode is given once for each width or type of floats.
pub(in crate::lower) fn is_per_width(mode: ExecutionMode) -> bool {
    matches!(mode, DenormPreserve | DenormFlushToZero | SignedZeroInfNanPreserve | RoundingModeRTE | RoundingModeRTZ)
        || mode == FPFastMathDefault
}

impl<'c> Lowering<'c, '_> {
    /// Checks a new `OpExecutionMode` or `OpExecutionModeId` against the stage and against those before it.
    pub(super) fn add_inline_mode(&mut self, op: Op<'c>, fields: &[Field<'c>]) -> Result {
        let (Some(&Field::Word(number)), stage) = (fields.first(), self.stage()) else { return Ok(()) };
        let Some(mode) = ExecutionMode::from_u32(number) else { return Ok(()) };
        match stages_of(mode) {
            Some([]) => return Err(self.error(format!("Vulkan has no execution mode '{mode:?}'"))),
            _ if stage == Library => {
                return Err(self.error("only a shader has execution modes, not an exported function"));
            }
            Some(stages) if !stages.contains(&stage) => {
                return Err(self.error(format!("{stage} shaders cannot have the execution mode '{mode:?}'")));
            }
            _ => {}
        }
        let contradicts = |&&(other, earlier): &&(ExecutionMode, Op<'c>)| {
            let is_same = earlier.property_bits() == op.property_bits() && earlier.operands() == op.operands();
            family(other) == family(mode) && !is_per_width(mode) && !is_same
        };
        if let Some((other, earlier)) = self.inline_modes.iter().find(contradicts) {
            let error = self.error(format!("the execution mode '{mode:?}' contradicts an earlier one"));
            return Err(error.note(earlier.location(), format!("'{other:?}' is given here")));
        }
        self.inline_modes.push((mode, op));
        Ok(())
    }
}
