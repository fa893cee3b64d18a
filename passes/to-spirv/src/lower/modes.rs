//! The execution model and the execution modes.

use super::Lowering;
use super::inline::{family, is_per_width};
use hlsl_dialect as hlsl;
use hlsl_ir::{Attribute, List, Result};
use hlsl_language::{Denormals, Domain, FragmentTest, InputPrimitive, Keyword, Partitioning, Stage, Topology};
use hlsl_spirv_dialect::Annotation;
use spirv::ExecutionMode::{self, *};
use spirv::{BuiltIn, ExecutionModel};

type Mode<'c> = Annotation<'c, ExecutionMode>;

impl<'c> Lowering<'c, '_> {
    pub fn execution_model(&self) -> Result<ExecutionModel> {
        Ok(match self.stage() {
            Stage::Compute => ExecutionModel::GLCompute,
            Stage::Vertex => ExecutionModel::Vertex,
            Stage::Pixel => ExecutionModel::Fragment,
            Stage::Geometry => ExecutionModel::Geometry,
            Stage::Hull if self.entry_point.try_get(hlsl::OUTPUT_VERTICES) == Some(0) => {
                return Err(self.error("Vulkan needs a hull shader to have at least one output control point"));
            }
            Stage::Hull => ExecutionModel::TessellationControl,
            Stage::Domain => ExecutionModel::TessellationEvaluation,
            Stage::Mesh if self.has_nvidia_meshes() => ExecutionModel::MeshNV,
            Stage::Mesh => ExecutionModel::MeshEXT,
            Stage::Amplification if self.has_nvidia_meshes() => ExecutionModel::TaskNV,
            Stage::Amplification => ExecutionModel::TaskEXT,
            Stage::RayGeneration => ExecutionModel::RayGenerationKHR,
            Stage::Intersection => ExecutionModel::IntersectionKHR,
            Stage::AnyHit => ExecutionModel::AnyHitKHR,
            Stage::ClosestHit => ExecutionModel::ClosestHitKHR,
            Stage::Miss => ExecutionModel::MissKHR,
            Stage::Callable => ExecutionModel::CallableKHR,
            stage => return Err(self.error(format!("{stage} shaders are not supported yet for SPIR-V"))),
        })
    }

    pub fn execution_modes(&self) -> Result<Vec<Mode<'c>>> {
        let mut plain = if self.stage() == Stage::Pixel { self.pixel_modes()? } else { self.primitive_modes()? };
        plain.extend(self.derivative_group()?);
        if self.options.vulkan.maximal_reconvergence || plain.contains(&RequireFullQuadsKHR) {
            plain.push(MaximallyReconvergesKHR);
        }
        let entry_point = self.entry_point;
        let instances = (self.stage() == Stage::Geometry).then(|| entry_point.try_get(hlsl::INSTANCES).unwrap_or(1));
        let is_mesh = self.stage() == Stage::Mesh;
        let denormals = |wanted| (self.options.denormals == wanted).then_some(32);
        let counted = [
            (Invocations, instances),
            (OutputVertices, entry_point.try_get(hlsl::OUTPUT_VERTICES).or(is_mesh.then_some(1))),
            (OutputPrimitivesEXT, entry_point.try_get(hlsl::OUTPUT_PRIMITIVES).or(is_mesh.then_some(1))),
            (DenormPreserve, denormals(Denormals::Preserve)),
            (DenormFlushToZero, denormals(Denormals::FlushToZero)),
        ];
        let threads = entry_point
            .try_get(hlsl::THREADS)
            .map(|counts| counts.iter().map(|&count| count as u32).collect::<Vec<_>>());
        let modes = threads.map(|threads| Mode::new(LocalSize, &threads)).into_iter();
        let counted = counted.into_iter().filter_map(|(mode, count)| Some(Mode::new(mode, &[count?])));
        let modes = modes.chain(plain.into_iter().map(|mode| Mode::new(mode, &[]))).chain(counted);
        // An inline mode takes the place of the compiler's own.
        let is_replaced =
            |own| !is_per_width(own) && self.inline_modes.iter().any(|&(mode, _)| family(mode) == family(own));
        Ok(modes.filter(|mode| !is_replaced(mode.kind)).collect())
    }

    fn pixel_modes(&self) -> Result<Vec<ExecutionMode>> {
        let interlock = match [BuiltIn::SampleId, BuiltIn::ShadingRateKHR].map(|built_in| self.interface.has(built_in))
        {
            [true, _] => SampleInterlockOrderedEXT,
            [_, true] => ShadingRateInterlockOrderedEXT,
            _ => PixelInterlockOrderedEXT,
        };
        // DXC 1.8 ignores the attribute, so an application need not have enabled the extension.
        let has_full_quads = self.entry_point.has(hlsl::WAVE_OPS_INCLUDE_HELPER_LANES)
            && self.options.vulkan.lists_extension("SPV_KHR_quad_control");
        let modes = [
            (OriginUpperLeft, true),
            (EarlyFragmentTests, self.entry_point.has(hlsl::EARLY_DEPTH_STENCIL)),
            (interlock, self.is_interlocked),
            (RequireFullQuadsKHR, has_full_quads),
        ];
        let modes = modes.into_iter().filter(|&(_, applies)| applies).map(|(mode, _)| mode);
        let words = self
            .entry_point
            .try_get(hlsl::FRAGMENT_TESTS)
            .and_then(Attribute::as_list)
            .into_iter()
            .flat_map(List::iter);
        let tests = words.filter_map(|word| FragmentTest::from_word(word.as_text()?)).map(|test| match test {
            FragmentTest::PostDepthCoverage => PostDepthCoverage,
            FragmentTest::EarlyAndLate => EarlyAndLateFragmentTestsAMD,
            FragmentTest::DepthUnchanged => DepthUnchanged,
            FragmentTest::StencilUnchangedFront => StencilRefUnchangedFrontAMD,
            FragmentTest::StencilGreaterFront => StencilRefGreaterFrontAMD,
            FragmentTest::StencilLessFront => StencilRefLessFrontAMD,
            FragmentTest::StencilUnchangedBack => StencilRefUnchangedBackAMD,
            FragmentTest::StencilGreaterBack => StencilRefGreaterBackAMD,
            FragmentTest::StencilLessBack => StencilRefLessBackAMD,
        });
        let modes: Vec<_> = modes.chain(tests).chain(self.interface.modes.iter().copied()).collect();
        let rival = |&mode: &ExecutionMode| modes.iter().find(|&&other| other != mode && family(other) == family(mode));
        match modes.iter().find_map(|mode| Some((mode, rival(mode)?))) {
            Some((one, other)) => Err(self.error(format!("this shader would need both '{one:?}' and '{other:?}'"))),
            None => Ok(modes),
        }
    }

    /// What the geometry, tessellation and mesh stages take and give.
    fn primitive_modes(&self) -> Result<Vec<ExecutionMode>> {
        let input = self.entry_point.try_get(hlsl::INPUT_PRIMITIVE).map(|primitive| match primitive {
            InputPrimitive::Point => InputPoints,
            InputPrimitive::Line => InputLines,
            InputPrimitive::Triangle => Triangles,
            InputPrimitive::LineWithAdjacency => InputLinesAdjacency,
            InputPrimitive::TriangleWithAdjacency => InputTrianglesAdjacency,
        });
        let domain = self.entry_point.try_get(hlsl::DOMAIN).map(|domain| match domain {
            Domain::Isoline => Isolines,
            Domain::Triangle => Triangles,
            Domain::Quad => Quads,
        });
        let spacing = match self.entry_point.try_get(hlsl::PARTITIONING) {
            Some(Partitioning::PowerOfTwo) => return Err(self.error("Vulkan has no 'pow2' partitioning")),
            Some(Partitioning::Integer) => Some(SpacingEqual),
            Some(Partitioning::FractionalOdd) => Some(SpacingFractionalOdd),
            Some(Partitioning::FractionalEven) => Some(SpacingFractionalEven),
            None => None,
        };
        let output = self.entry_point.try_get(hlsl::TOPOLOGY).and_then(|topology| match (topology, self.stage()) {
            (Topology::Clockwise, _) => Some(VertexOrderCw),
            (Topology::CounterClockwise, _) => Some(VertexOrderCcw),
            (Topology::Point, Stage::Hull) => Some(PointMode),
            (_, Stage::Hull) => None,
            (Topology::Point, _) => Some(OutputPoints),
            (Topology::Line, Stage::Mesh) => Some(OutputLinesEXT),
            (Topology::Line, _) => Some(OutputLineStrip),
            (Topology::Triangle, Stage::Mesh) => Some(OutputTrianglesEXT),
            (Topology::Triangle, _) => Some(OutputTriangleStrip),
        });
        Ok([input, domain, spacing, output].into_iter().flatten().collect())
    }

    pub fn use_derivatives(&mut self) -> Result {
        self.uses_derivatives = true;
        match self.stage() {
            Stage::Pixel | Stage::Compute | Stage::Library => Ok(()),
            Stage::Mesh | Stage::Amplification if !self.has_nvidia_meshes() => Ok(()),
            Stage::Mesh | Stage::Amplification => {
                Err(self.error("this needs derivatives, which SPV_NV_mesh_shader lacks"))
            }
            stage => Err(self.error(format!("this needs derivatives, which {stage} shaders lack"))),
        }
    }

    fn derivative_group(&self) -> Result<Option<ExecutionMode>> {
        match self.entry_point.try_get(hlsl::THREADS).filter(|_| self.uses_derivatives) {
            None => Ok(None),
            Some([x, 1, 1]) if x.is_multiple_of(4) => Ok(Some(DerivativeGroupLinearKHR)),
            Some([x, y, _]) if x.is_multiple_of(2) && y.is_multiple_of(2) => Ok(Some(DerivativeGroupQuadsKHR)),
            Some(_) => Err(self.error("derivatives need a row of threads in fours, or an even width and height")),
        }
    }
}
