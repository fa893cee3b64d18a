//! Derivatives, and the functions of the pixel stage.

use super::vocabulary::*;

/// Vulkan takes derivatives of 32-bit floats only.
const SINGLE: Scalars = Scalars::of(&[F32]);

const fn derivative(name: &'static str) -> Row {
    function(name).maps(REAL, X).convergent().available(&[PIXEL, (GROUPED, ShaderModel(6, 6))])
}

/// The operand must be a stage input, whose load the lowering replaces.
const fn evaluation(name: &'static str, op: &'static str, parameters: &'static [Parameter]) -> Row {
    renamed(name, op).maps(NUMBER, parameters).convergent().available(&[PIXEL]).custom()
}

fn widened(x: Term<'_>, derivative: I) -> Term<'_> {
    x.cast(F32).unary(derivative).cast(x.scalar())
}

rows! {
    /// The change in `x` from one pixel to the next across the screen.
    Ddx = derivative("ddx").in_dx(&[(REAL, dxil("DerivCoarseX"))]).in_spirv(&[(SINGLE, Core("DPdx"))])
        .expands(&[|x| widened(x[0], I::Ddx)]);
    /// `ddx`, computed once for the quad.
    DdxCoarse = derivative("ddx_coarse").in_dx(&[(REAL, dxil("DerivCoarseX"))])
        .in_spirv(&[(SINGLE, Core("DPdxCoarse"))]).expands(&[|x| widened(x[0], I::DdxCoarse)]);
    /// `ddx`, computed for each row of the quad.
    DdxFine = derivative("ddx_fine").in_dx(&[(REAL, dxil("DerivFineX"))])
        .in_spirv(&[(SINGLE, Core("DPdxFine"))]).expands(&[|x| widened(x[0], I::DdxFine)]);
    /// The change in `x` from one pixel to the next down the screen.
    Ddy = derivative("ddy").in_dx(&[(REAL, dxil("DerivCoarseY"))]).in_spirv(&[(SINGLE, Core("DPdy"))])
        .expands(&[|x| widened(x[0], I::Ddy)]);
    /// `ddy`, computed once for the quad.
    DdyCoarse = derivative("ddy_coarse").in_dx(&[(REAL, dxil("DerivCoarseY"))])
        .in_spirv(&[(SINGLE, Core("DPdyCoarse"))]).expands(&[|x| widened(x[0], I::DdyCoarse)]);
    /// `ddy`, computed for each column of the quad.
    DdyFine = derivative("ddy_fine").in_dx(&[(REAL, dxil("DerivFineY"))])
        .in_spirv(&[(SINGLE, Core("DPdyFine"))]).expands(&[|x| widened(x[0], I::DdyFine)]);
    /// `abs(ddx(x)) + abs(ddy(x))`.
    Fwidth = derivative("fwidth").in_spirv(&[(SINGLE, Core("Fwidth"))])
        .expands(&[|x| x[0].unary(I::Ddx).unary(I::Abs) + x[0].unary(I::Ddy).unary(I::Abs)]);

    /// Discards the pixel if any component is negative.
    Clip = function("clip").takes(SINGLE, X).writes().available(&[PIXEL])
        .expands(&[|x| x[0].binary(I::Lt, 0).unary(I::Any).unary(I::DiscardIf)]);
    /// Discards the pixel if the condition holds.
    DiscardIf = operation("discard_if").takes(ANY, &[input("condition", one(Bool))]).writes().available(&[PIXEL])
        .in_dx(&[(ANY, DxForm::Custom)]);
    /// Whether this lane runs only so that others can take derivatives.
    IsHelperLane = renamed("IsHelperLane", "is_helper_lane").gives(one(Bool)).convergent().custom();
    /// The number of samples in each pixel of the render target.
    GetRenderTargetSampleCount = renamed("GetRenderTargetSampleCount", "get_render_target_sample_count")
        .gives(one(U32)).available(&[PIXEL]).in_dx(&[(ANY, dxil("RenderTargetGetSampleCount"))]);
    /// The place of a sample within a pixel of the render target.
    GetRenderTargetSamplePosition = renamed("GetRenderTargetSamplePosition", "get_render_target_sample_position")
        .takes(ANY, &[input("sample", one(I32))]).gives(vector(F32, 2)).available(&[PIXEL])
        .in_dx(&[(ANY, DxForm::Custom)]);
    /// The input `x`, interpolated at a sample.
    EvaluateAttributeAtSample = evaluation("EvaluateAttributeAtSample", "evaluate_attribute_at_sample",
        &[input("x", T), input("sample", one(U32))]);
    /// The input `x`, interpolated at the centroid of the covered samples.
    EvaluateAttributeCentroid = evaluation("EvaluateAttributeCentroid", "evaluate_attribute_centroid", X);
    /// The input `x`, interpolated at an offset from the pixel's centre, in sixteenths of a pixel.
    EvaluateAttributeSnapped = evaluation("EvaluateAttributeSnapped", "evaluate_attribute_snapped",
        &[input("x", T), input("offset", vector(I32, 2))]);
    /// The `nointerpolation` input `x`, as one vertex of the primitive has it.
    GetAttributeAtVertex = evaluation("GetAttributeAtVertex", "get_attribute_at_vertex",
        &[input("x", T), input("vertex", one(U32))]).available(&[(&[Stage::Pixel], ShaderModel(6, 1))]);
}
