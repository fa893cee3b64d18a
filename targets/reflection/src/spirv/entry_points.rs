//! Entry points: their execution modes, and their inputs and outputs.

use super::module::{Module, text, word};
use super::resources::{Places, storage};
use crate::{EntryPoint, Parameter};
use hlsl_language::{Domain, InputPrimitive, Partitioning, Stage, Topology};
use rspirv::dr::{Instruction, Operand};
use spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};

impl Module<'_> {
    /// None for a stage that HLSL does not have.
    pub(super) fn entry_point(&self, line: &Instruction, places: &Places) -> Option<EntryPoint> {
        let Operand::ExecutionModel(model) = *line.operands.first()? else { return None };
        let (function, mut entry) = (word(line, 1)?, EntryPoint::new(text(line, 2)?.to_owned(), stage(model)?));
        entry.resources = self.reached(function).iter().filter_map(|id| places.get(id).copied()).collect();
        entry.resources.sort_unstable();
        entry.resources.dedup();
        let modes = self.all(Op::ExecutionMode).chain(self.all(Op::ExecutionModeId));
        modes.filter(|mode| word(mode, 0) == Some(function)).for_each(|mode| _ = self.apply_mode(mode, &mut entry));
        for variable in (3..line.operands.len()).filter_map(|index| self.definition(word(line, index)?)) {
            self.add_parameter(variable, &mut entry);
        }
        for list in [&mut entry.inputs, &mut entry.outputs, &mut entry.patch_constants, &mut entry.primitive_outputs] {
            list.sort_by_key(|parameter| (parameter.location.is_none(), parameter.location, parameter.component));
        }
        Some(entry)
    }

    fn apply_mode(&self, line: &Instruction, entry: &mut EntryPoint) -> Option<()> {
        use ExecutionMode::*;

        let Operand::ExecutionMode(mode) = *line.operands.get(1)? else { return None };
        let constant = |index| Some(self.constant(word(line, index)?)? as u32);
        match mode {
            LocalSize => entry.thread_group_size = Some([word(line, 2)?, word(line, 3)?, word(line, 4)?]),
            LocalSizeId => entry.thread_group_size = Some([constant(2)?, constant(3)?, constant(4)?]),
            EarlyFragmentTests => entry.early_depth_stencil = true,
            Invocations => entry.instances = word(line, 2),
            OutputVertices => entry.output_vertices = word(line, 2),
            OutputPrimitivesEXT => entry.output_primitives = word(line, 2),
            InputPoints => entry.input_primitive = Some(InputPrimitive::Point),
            InputLines => entry.input_primitive = Some(InputPrimitive::Line),
            InputLinesAdjacency => entry.input_primitive = Some(InputPrimitive::LineWithAdjacency),
            InputTrianglesAdjacency => entry.input_primitive = Some(InputPrimitive::TriangleWithAdjacency),
            Triangles if entry.stage == Stage::Geometry => entry.input_primitive = Some(InputPrimitive::Triangle),
            Triangles => entry.domain = Some(Domain::Triangle),
            Quads => entry.domain = Some(Domain::Quad),
            Isolines => entry.domain = Some(Domain::Isoline),
            SpacingEqual => entry.partitioning = Some(Partitioning::Integer),
            SpacingFractionalEven => entry.partitioning = Some(Partitioning::FractionalEven),
            SpacingFractionalOdd => entry.partitioning = Some(Partitioning::FractionalOdd),
            OutputPoints | PointMode => entry.output_topology = Some(Topology::Point),
            OutputLineStrip | OutputLinesEXT => entry.output_topology = Some(Topology::Line),
            OutputTriangleStrip | OutputTrianglesEXT => entry.output_topology = Some(Topology::Triangle),
            VertexOrderCw => entry.output_topology = Some(Topology::Clockwise),
            VertexOrderCcw => entry.output_topology = Some(Topology::CounterClockwise),
            _ => {}
        }
        entry.input_vertices = entry.input_primitive.map(InputPrimitive::vertices);
        Some(())
    }

    /// Adds a variable to its list, if it is an input or output that is made of numbers.
    fn add_parameter(&self, variable: &Instruction, entry: &mut EntryPoint) -> Option<()> {
        let (id, mut ty) = (variable.result_id?, self.pointee(variable)?);
        let has = |decoration| self.has(id.into(), decoration);
        let (list, is_per_vertex) = match (storage(variable)?, entry.stage) {
            _ if has(Decoration::Patch) => (&mut entry.patch_constants, false),
            (StorageClass::Input, Stage::Hull | Stage::Domain | Stage::Geometry) => (&mut entry.inputs, true),
            (StorageClass::Input, _) => (&mut entry.inputs, has(Decoration::PerVertexKHR)),
            (StorageClass::Output, _) if has(Decoration::PerPrimitiveEXT) => (&mut entry.primitive_outputs, true),
            (StorageClass::Output, stage) => (&mut entry.outputs, matches!(stage, Stage::Hull | Stage::Mesh)),
            _ => return None,
        };
        if is_per_vertex && ty.class.opcode == Op::TypeArray {
            if storage(variable)? == StorageClass::Input && entry.stage != Stage::Pixel {
                entry.input_vertices = self.length(ty);
            }
            ty = self.operand(ty, 0)?;
        }
        list.push(self.parameter(id, ty)?);
        Some(())
    }

    fn parameter<'m>(&'m self, id: u32, mut ty: &'m Instruction) -> Option<Parameter> {
        let (mut rows, mut components) = (1u32, 1);
        loop {
            match ty.class.opcode {
                Op::TypeArray => rows = rows.saturating_mul(self.length(ty)?),
                Op::TypeMatrix => rows = rows.saturating_mul(word(ty, 1)?),
                Op::TypeVector => components = word(ty, 1)?,
                _ => break,
            }
            ty = self.operand(ty, 0)?;
        }
        let builtin = match self.decoration(id.into(), Decoration::BuiltIn) {
            Some([Operand::BuiltIn(builtin)]) => Some(*builtin),
            _ => None,
        };
        let written = match self.decoration(id.into(), Decoration::UserSemantic) {
            Some([Operand::LiteralString(semantic)]) => semantic,
            _ if builtin.is_some() => builtin.and_then(system_value).unwrap_or_default(),
            _ => self.name(id.into()).rsplit('.').next()?,
        };
        let semantic = written.trim_end_matches(|last: char| last.is_ascii_digit());
        let target = semantic.eq_ignore_ascii_case("SV_Target").then_some("SV_Target");
        let number = |decoration| self.number(id.into(), decoration);
        Some(Parameter {
            semantic: semantic.to_owned(),
            semantic_index: written[semantic.len()..].parse().unwrap_or(0),
            system_value: builtin.and_then(system_value).or(target).map(str::to_owned),
            builtin: builtin.map(|builtin| format!("{builtin:?}")),
            location: number(Decoration::Location),
            component: number(Decoration::Component).unwrap_or(0),
            scalar: self.scalar(ty, self.has(id.into(), Decoration::RelaxedPrecision))?,
            components,
            rows,
            stream: number(Decoration::Stream).unwrap_or(0),
        })
    }
}

fn stage(model: ExecutionModel) -> Option<Stage> {
    use ExecutionModel::*;

    Some(match model {
        Vertex => Stage::Vertex,
        TessellationControl => Stage::Hull,
        TessellationEvaluation => Stage::Domain,
        Geometry => Stage::Geometry,
        Fragment => Stage::Pixel,
        GLCompute => Stage::Compute,
        TaskNV | TaskEXT => Stage::Amplification,
        MeshNV | MeshEXT => Stage::Mesh,
        RayGenerationKHR => Stage::RayGeneration,
        IntersectionKHR => Stage::Intersection,
        AnyHitKHR => Stage::AnyHit,
        ClosestHitKHR => Stage::ClosestHit,
        MissKHR => Stage::Miss,
        CallableKHR => Stage::Callable,
        Kernel => return None,
    })
}

fn system_value(builtin: BuiltIn) -> Option<&'static str> {
    use BuiltIn::*;

    Some(match builtin {
        Position | FragCoord => "SV_Position",
        ClipDistance => "SV_ClipDistance",
        CullDistance => "SV_CullDistance",
        VertexIndex => "SV_VertexID",
        InstanceIndex => "SV_InstanceID",
        PrimitiveId => "SV_PrimitiveID",
        Layer => "SV_RenderTargetArrayIndex",
        ViewportIndex => "SV_ViewportArrayIndex",
        TessLevelOuter => "SV_TessFactor",
        TessLevelInner => "SV_InsideTessFactor",
        TessCoord => "SV_DomainLocation",
        FrontFacing => "SV_IsFrontFace",
        SampleId => "SV_SampleIndex",
        SampleMask => "SV_Coverage",
        FullyCoveredEXT => "SV_InnerCoverage",
        FragDepth => "SV_Depth",
        FragStencilRefEXT => "SV_StencilRef",
        GlobalInvocationId => "SV_DispatchThreadID",
        WorkgroupId => "SV_GroupID",
        LocalInvocationId => "SV_GroupThreadID",
        LocalInvocationIndex => "SV_GroupIndex",
        ViewIndex => "SV_ViewID",
        BaryCoordKHR | BaryCoordNoPerspKHR => "SV_Barycentrics",
        ShadingRateKHR | PrimitiveShadingRateKHR => "SV_ShadingRate",
        CullPrimitiveEXT => "SV_CullPrimitive",
        _ => return None,
    })
}
