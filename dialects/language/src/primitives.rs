//! What the geometry, tessellation and mesh stages work on. The words are those of HLSL's attributes and modifiers.

use crate::keywords;

keywords! {
    /// What a geometry shader takes.
    pub enum InputPrimitive {
        Point = "point",
        Line = "line",
        Triangle = "triangle",
        LineWithAdjacency = "lineadj",
        TriangleWithAdjacency = "triangleadj",
    }
}

impl InputPrimitive {
    /// How many vertices it has, with the adjacent ones.
    pub const fn vertices(self) -> u32 {
        match self {
            Self::Point => 1,
            Self::Line => 2,
            Self::Triangle => 3,
            Self::LineWithAdjacency => 4,
            Self::TriangleWithAdjacency => 6,
        }
    }
}

keywords! {
    /// What a geometry shader, a mesh shader or the tessellator gives. Only the tessellator's triangles have a winding.
    pub enum Topology {
        Point = "point",
        Line = "line",
        Triangle = "triangle",
        Clockwise = "triangle_cw",
        CounterClockwise = "triangle_ccw",
    }
}

keywords! {
    /// The shape of a patch.
    pub enum Domain {
        Isoline = "isoline",
        Triangle = "tri",
        Quad = "quad",
    }
}

keywords! {
    /// How the tessellator rounds its factors.
    pub enum Partitioning {
        Integer = "integer",
        PowerOfTwo = "pow2",
        FractionalOdd = "fractional_odd",
        FractionalEven = "fractional_even",
    }
}

keywords! {
    /// The `[[vk::…]]` attributes of a pixel shader that say when depth and stencil are tested.
    pub enum FragmentTest {
        PostDepthCoverage = "post_depth_coverage",
        EarlyAndLate = "early_and_late_tests",
        DepthUnchanged = "depth_unchanged",
        StencilUnchangedFront = "stencil_ref_unchanged_front",
        StencilGreaterFront = "stencil_ref_greater_equal_front",
        StencilLessFront = "stencil_ref_less_equal_front",
        StencilUnchangedBack = "stencil_ref_unchanged_back",
        StencilGreaterBack = "stencil_ref_greater_equal_back",
        StencilLessBack = "stencil_ref_less_equal_back",
    }
}
