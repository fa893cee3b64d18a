//! An entry point: the function that takes and gives its inputs and outputs under Direct3D's semantics.

use crate::function::Function;
use crate::place::Bytes;
use crate::text::variant_name;
use crate::types::ROW;
use crate::unit::{Unit, name_or};
use hlsl_dialect::{self as hlsl, Hlsl, decoration};
use hlsl_ir::control::RESULT;
use hlsl_ir::property::NAME;
use hlsl_ir::{Attribute, Block, Member, Op, Result, Type, Value, Values};
use hlsl_language::{Intrinsic as I, Scalar, Stage};
use naga::valid::FunctionInfo;
use naga::{Binding, BuiltIn, ConservativeDepth, EarlyDepthTest, EntryPoint, Interpolation, Sampling, TypeInner};

/// An input or an output.
#[derive(Clone, Copy)]
struct Variable<'m> {
    name: &'m str,
    ty: naga::Handle<naga::Type>,
    binding: &'m Binding,
}

/// The order of a signature. Two stages that have the same locations then give them the same registers.
fn rank(binding: &Binding) -> (u32, u32) {
    match *binding {
        Binding::Location { location, blend_src, .. } => (0, location + blend_src.unwrap_or(0)),
        Binding::BuiltIn(BuiltIn::Position { .. }) => (1, 0),
        Binding::BuiltIn(_) => (2, 0),
    }
}

fn in_order(variables: &[Variable<'_>]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..variables.len());
    order.sort_by_key(|&index| rank(variables[index].binding));
    order
}

struct Interface<'c, 'm> {
    entry: &'m EntryPoint,
    stage: Stage,
    block: Block<'c>,
    /// One for each argument of the block.
    parameters: Vec<Member<'c>>,
    thread: Option<Value<'c>>,
    special_constants: Option<Op<'c>>,
}

impl<'c, 'm> Unit<'c, 'm> {
    pub(crate) fn entry_point(&mut self, entry: &'m EntryPoint, info: &'m FunctionInfo, stage: Stage) -> Result {
        let (source, op) = (&entry.function, self.declare(Hlsl::Func, &entry.name));
        let mut interface =
            Interface { entry, stage, block: op.block(0), parameters: vec![], thread: None, special_constants: None };
        let mut function = Function::new(self, op, (source, info));
        let arguments = interface.arguments(&mut function)?;
        function.initialize_globals(interface.threads(), |function| interface.thread(function))?;
        let result = function.call((source, info), &arguments)?;
        let result = result.map(|result| interface.outputs(&mut function, result)).transpose()?.flatten();
        function.leave(result);

        let mut members = interface.parameters;
        members.extend(result.map(|result| Member::new("return", result.ty(), [])));
        let threads = entry.workgroup_size.map(u64::from);
        (self.module.builder(op.location()).create(Hlsl::EntryPoint, &[], &[]))
            .with(hlsl::SYMBOL, op.with_optional(RESULT, result.map(Value::ty)).get(NAME))
            .with(hlsl::ENTRY_NAME, &entry.name)
            .with(hlsl::STAGE, stage)
            .with_optional(hlsl::THREADS, (stage == Stage::Compute).then_some(&threads[..]))
            .with(hlsl::EARLY_DEPTH_STENCIL, entry.early_depth_test == Some(EarlyDepthTest::Force))
            .with_optional(
                hlsl::SIGNATURE,
                (!members.is_empty()).then(|| self.context.structure(&entry.name, members)),
            );
        Ok(())
    }

    /// An argument or result itself, or else the members of its struct.
    fn variables(
        &self,
        name: &'m str,
        ty: naga::Handle<naga::Type>,
        binding: Option<&'m Binding>,
    ) -> Vec<Variable<'m>> {
        match (binding, &self.source.types[ty].inner) {
            (Some(binding), _) => vec![Variable { name, ty, binding }],
            (None, TypeInner::Struct { members, .. }) => (members.iter())
                .flat_map(|member| self.variables(name_or(&member.name, name), member.ty, member.binding.as_ref()))
                .collect(),
            _ => Vec::new(),
        }
    }
}

impl<'c, 'm> Interface<'c, 'm> {
    fn threads(&self) -> u32 {
        self.entry.workgroup_size.into_iter().fold(1, u32::saturating_mul)
    }

    fn parameter(&mut self, member: Member<'c>) -> Value<'c> {
        self.parameters.push(member);
        self.block.add_argument(member.ty)
    }

    fn thread(&mut self, function: &mut Function<'_, 'c, 'm>) -> Value<'c> {
        let context = function.unit.context;
        let semantic = [(decoration::SEMANTIC, context.text("SV_GroupIndex"))];
        let member = Member::new("local_invocation_index", context.scalar(Scalar::U32), semantic);
        let thread = self.thread.unwrap_or_else(|| self.parameter(member));
        *self.thread.insert(thread)
    }

    fn special_constant(&mut self, function: &mut Function<'_, 'c, 'm>, word: u32) -> Value<'c> {
        const NAME: &str = "special_constants";
        let unit = &mut *function.unit;
        let declare = || unit.bind(NAME, unit.uniform_buffer(NAME, ROW), unit.pipeline.special_constants);
        let declaration = *self.special_constants.get_or_insert_with(declare);
        let buffer = function.handle(declaration, None).value();
        function.uniform_scalar(Bytes::start(buffer).after(4 * word), Scalar::U32)
    }

    fn arguments(&mut self, function: &mut Function<'_, 'c, 'm>) -> Result<Values<'c>> {
        let declared = &self.entry.function.arguments;
        let each: Vec<_> = (declared.iter())
            .map(|it| function.unit.variables(name_or(&it.name, "input"), it.ty, it.binding.as_ref()))
            .collect();
        let variables = each.concat();
        let mut values = vec![None; variables.len()];
        for index in in_order(&variables) {
            values[index] = Some(self.input(function, variables[index])?);
        }
        let (mut values, mut arguments) = (values.into_iter().flatten(), Values::new());
        for (argument, variables) in declared.iter().zip(each) {
            let (ty, parts) =
                (function.unit.ty(argument.ty)?, Values::from_iter(values.by_ref().take(variables.len())));
            arguments.push(if argument.binding.is_some() { parts[0] } else { function.builder.construct(ty, &parts) });
        }
        Ok(arguments)
    }

    fn input(&mut self, function: &mut Function<'_, 'c, 'm>, variable: Variable<'m>) -> Result<Value<'c>> {
        let ty = function.unit.ty(variable.ty)?;
        let built_in = if let Binding::BuiltIn(built_in) = *variable.binding { Some(built_in) } else { None };
        if let Some(value) = built_in.and_then(|built_in| self.computed(function, built_in, ty)) {
            return Ok(function.builder.cast(value, ty.expect_scalar()));
        }
        let value = self.member(function.unit, variable, ty, None).map(|member| self.parameter(member))?;
        Ok(match built_in {
            // Direct3D gives w where WebGPU gives its reciprocal.
            Some(BuiltIn::Position { .. }) => {
                function.unit.options.vulkan.dx_position_w = true;
                let w = function.builder.extract(value, 3);
                let reciprocal = function.apply(I::Rcp, &[w]);
                function.builder.insert(value, 3, reciprocal)
            }
            Some(index @ (BuiltIn::VertexIndex | BuiltIn::InstanceIndex))
                if function.unit.pipeline.special_constants.is_some() =>
            {
                let first = self.special_constant(function, u32::from(index == BuiltIn::InstanceIndex));
                function.apply(I::Add, &[value, first])
            }
            _ => value,
        })
    }

    /// A built-in value that has no parameter of its own.
    fn computed(&mut self, function: &mut Function<'_, 'c, 'm>, built_in: BuiltIn, ty: Type<'c>) -> Option<Value<'c>> {
        Some(match built_in {
            BuiltIn::LocalInvocationIndex => self.thread(function),
            BuiltIn::WorkGroupSize => function.builder.constant(ty, &self.entry.workgroup_size.map(u64::from)),
            BuiltIn::NumWorkGroups => {
                let counts = [0, 1, 2].map(|word| self.special_constant(function, word));
                function.builder.vector(&counts)
            }
            BuiltIn::BaseVertex => self.special_constant(function, 0),
            BuiltIn::BaseInstance => self.special_constant(function, 1),
            BuiltIn::SubgroupSize => function.apply(I::WaveGetLaneCount, &[]),
            BuiltIn::SubgroupInvocationId => function.apply(I::WaveGetLaneIndex, &[]),
            BuiltIn::SubgroupId => {
                let operands = [self.thread(function), function.apply(I::WaveGetLaneCount, &[])];
                function.apply(I::Div, &operands)
            }
            BuiltIn::NumSubgroups => {
                let lanes = function.apply(I::WaveGetLaneCount, &[]);
                let rounded_up = function.with(I::Add, lanes, self.threads().saturating_sub(1));
                function.apply(I::Div, &[rounded_up, lanes])
            }
            _ => return None,
        })
    }

    /// The struct that the entry point gives, unless it would be empty.
    fn outputs(&mut self, function: &mut Function<'_, 'c, 'm>, value: Value<'c>) -> Result<Option<Value<'c>>> {
        let Some(result) = &self.entry.function.result else { return Ok(None) };
        let variables = function.unit.variables("output", result.ty, result.binding.as_ref());
        let given = if result.binding.is_some() { Values::from_slice(&[value]) } else { function.builder.parts(value) };
        let wanted = function.unit.pipeline.fragment_inputs.as_ref().filter(|_| self.stage == Stage::Vertex);
        let (mut members, mut values) = (Vec::new(), Vec::new());
        for index in in_order(&variables) {
            let (variable, value) = (variables[index], given[index]);
            let rows = match *variable.binding {
                Binding::Location { location, .. } if wanted.is_some_and(|it| !it.contains(&location)) => Vec::new(),
                Binding::BuiltIn(BuiltIn::Position { invariant: true }) => {
                    vec![function.builder.value(Hlsl::Precise, &[value], value.ty())]
                }
                // An array would take a register for each distance, and there are only two.
                Binding::BuiltIn(BuiltIn::ClipDistances | BuiltIn::CullDistance) => {
                    function.builder.parts(value).chunks(4).map(|row| function.builder.vector(row)).collect()
                }
                _ => vec![value],
            };
            for (row, value) in rows.into_iter().enumerate() {
                members.push(self.member(function.unit, variable, value.ty(), Some(row))?);
                values.push(value);
            }
        }
        let ty = function.unit.context.structure("Outputs", members);
        Ok((!values.is_empty()).then(|| function.builder.construct(ty, &values)))
    }

    fn member(
        &self,
        unit: &mut Unit<'c, 'm>,
        variable: Variable<'m>,
        ty: Type<'c>,
        output_row: Option<usize>,
    ) -> Result<Member<'c>> {
        let (context, is_output) = (unit.context, output_row.is_some());
        let mut decorations: Vec<(&str, Attribute<'c>)> = Vec::new();
        let semantic = match *variable.binding {
            Binding::Location { interpolation: Some(Interpolation::PerVertex), .. } => {
                return Err(unit.unsupported("@interpolate(per_vertex)"));
            }
            Binding::Location { location, interpolation, sampling, blend_src, .. } => {
                decorations.push((decoration::LOCATION, context.integer(location.into())));
                decorations.extend(blend_src.map(|index| (decoration::INDEX, context.integer(index.into()))));
                if is_output == (self.stage == Stage::Vertex) {
                    decorations.extend(modifiers(interpolation, sampling).map(|name| (name, context.unit())));
                }
                let prefix = if is_output && self.stage == Stage::Pixel { "SV_Target" } else { "LOC" };
                format!("{prefix}{}", rank(variable.binding).1)
            }
            Binding::BuiltIn(built_in) => {
                match built_in {
                    BuiltIn::ViewIndex => unit.demand(1, "the view index")?,
                    BuiltIn::PointSize => decorations.push((decoration::BUILTIN, context.text("PointSize"))),
                    BuiltIn::Barycentric { perspective } => {
                        unit.demand(1, "barycentric coordinates")?;
                        decorations.extend((!perspective).then(|| (decoration::NO_PERSPECTIVE, context.unit())));
                    }
                    _ => {}
                }
                let unknown = || unit.unsupported(format!("the built-in value {}", variant_name(&built_in)));
                let name = self.system_value(built_in).ok_or_else(unknown)?;
                output_row.filter(|&row| row > 0).map_or(name.to_owned(), |row| format!("{name}{row}"))
            }
        };
        decorations.push((decoration::SEMANTIC, context.text(&semantic)));
        // The members of different structs may have one name.
        Ok(Member::new(&format!("{}_{semantic}", variable.name), ty, decorations))
    }

    fn system_value(&self, built_in: BuiltIn) -> Option<&'static str> {
        Some(match built_in {
            BuiltIn::Position { .. } => "SV_Position",
            BuiltIn::ViewIndex => "SV_ViewID",
            BuiltIn::ClipDistances => "SV_ClipDistance",
            BuiltIn::CullDistance => "SV_CullDistance",
            BuiltIn::PointSize => "PSIZE",
            BuiltIn::InstanceIndex => "SV_InstanceID",
            BuiltIn::VertexIndex => "SV_VertexID",
            BuiltIn::FragDepth => match self.entry.early_depth_test {
                Some(EarlyDepthTest::Allow { conservative: ConservativeDepth::GreaterEqual }) => "SV_DepthGreaterEqual",
                Some(EarlyDepthTest::Allow { conservative: ConservativeDepth::LessEqual }) => "SV_DepthLessEqual",
                _ => "SV_Depth",
            },
            BuiltIn::FrontFacing => "SV_IsFrontFace",
            BuiltIn::PrimitiveIndex => "SV_PrimitiveID",
            BuiltIn::Barycentric { .. } => "SV_Barycentrics",
            BuiltIn::SampleIndex => "SV_SampleIndex",
            BuiltIn::SampleMask => "SV_Coverage",
            BuiltIn::GlobalInvocationId => "SV_DispatchThreadID",
            BuiltIn::LocalInvocationId => "SV_GroupThreadID",
            BuiltIn::WorkGroupId => "SV_GroupID",
            _ => return None,
        })
    }
}

fn modifiers(interpolation: Option<Interpolation>, sampling: Option<Sampling>) -> impl Iterator<Item = &'static str> {
    let how = match interpolation {
        Some(Interpolation::Linear) => Some(decoration::NO_PERSPECTIVE),
        Some(Interpolation::Flat) => Some(decoration::NO_INTERPOLATION),
        _ => None,
    };
    let at = match sampling {
        Some(Sampling::Centroid) => Some(decoration::CENTROID),
        Some(Sampling::Sample) => Some(decoration::SAMPLE),
        _ => None,
    };
    how.into_iter().chain(at)
}
