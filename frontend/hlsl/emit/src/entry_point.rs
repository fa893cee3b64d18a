//! The entry points: their attributes and their signatures.

use crate::function;
use crate::module::ModuleEmitter;
use crate::types::Decorations;
use hlsl_dialect::{self as hlsl, Hlsl, decoration};
use hlsl_ir::property::NAME;
use hlsl_ir::{Op, Type};
use hlsl_language::Stage;
use hlsl_sema::tree::{Direction, EntryPoint, Function, Primitives, Purpose};
use smallvec::SmallVec;

impl<'c> ModuleEmitter<'c, '_> {
    pub(crate) fn entry_points(&mut self) {
        let program = self.program;
        let ops: Vec<_> = program.entry_points.iter().map(|entry_point| self.entry_point(entry_point)).collect();
        if let Some(first) = program.entry_points.first().filter(|_| !program.initializers.is_empty()) {
            let initializer = self.empty_function("initialize_statics", program.function(first.function).span);
            ops.iter().for_each(|op| op.set(hlsl::INITIALIZER, initializer.get(NAME)));
            function::define_initializer(self, initializer);
        }
    }

    fn entry_point(&mut self, entry_point: &EntryPoint<'_>) -> Op<'c> {
        let function = self.program.function(entry_point.function);
        let threads = entry_point.threads.map(|threads| threads.map(u64::from));
        let wave_size: Option<SmallVec<[u64; 3]>> = (entry_point.wave_size).map(|size| {
            [Some(size.minimum), size.maximum, size.preferred].into_iter().flatten().map(u64::from).collect()
        });
        let context = self.context;
        let tests = entry_point.fragment_tests.iter().map(|test| context.text(&test.to_string()));
        let op = (self.declaration_builder(function.span).create(Hlsl::EntryPoint, &[], &[]))
            .with(hlsl::SYMBOL, self.function(entry_point.function).get(NAME))
            .with(hlsl::ENTRY_NAME, function.short_name())
            .with_optional(hlsl::LINK_NAME, function.link_name)
            .with(hlsl::STAGE, entry_point.stage)
            .with_optional(hlsl::THREADS, threads.as_ref().map(|threads| &threads[..]))
            .with_optional(hlsl::WAVE_SIZE, wave_size.as_deref())
            .with(hlsl::EARLY_DEPTH_STENCIL, entry_point.early_depth_stencil)
            .with_optional(hlsl::FRAGMENT_TESTS, (tests.len() > 0).then(|| context.list(tests)))
            .with(hlsl::WAVE_OPS_INCLUDE_HELPER_LANES, entry_point.wave_ops_include_helper_lanes)
            .with_optional(hlsl::ROOT_SIGNATURE, entry_point.root_signature.map(|signature| signature.text))
            .with_optional(
                hlsl::NODE,
                entry_point.node.as_ref().map(|it| hlsl::node::description_attribute(context, it)),
            )
            .with_optional(hlsl::SIGNATURE, self.signature(function, entry_point.stage));
        if !entry_point.clip_planes.is_empty() {
            let planes = self.empty_function("clip_planes", function.span);
            op.set(hlsl::CLIP_PLANES, planes.get(NAME));
            function::define_list(self, planes, entry_point.clip_planes);
        }
        self.describe_primitives(op, &entry_point.primitives);
        if !entry_point.stage.takes_arguments() {
            self.place_interface(op, entry_point.functions());
        }
        op
    }

    fn describe_primitives(&mut self, op: Op<'c>, primitives: &Primitives) {
        op.with_optional(hlsl::INPUT_PRIMITIVE, primitives.input_primitive)
            .with_optional(hlsl::INPUT_VERTICES, primitives.input_vertices)
            .with_optional(hlsl::TOPOLOGY, primitives.topology)
            .with_optional(hlsl::OUTPUT_VERTICES, primitives.output_vertices)
            .with_optional(hlsl::OUTPUT_PRIMITIVES, primitives.output_primitives)
            .with_optional(hlsl::INSTANCES, primitives.instances)
            .with_optional(hlsl::DOMAIN, primitives.domain)
            .with_optional(hlsl::PARTITIONING, primitives.partitioning)
            .with_optional(hlsl::MAX_TESS_FACTOR_BITS, primitives.max_tess_factor.map(f32::to_bits));
        if let Some(id) = primitives.patch_function {
            op.with(hlsl::PATCH_FUNCTION, self.function(id).get(NAME))
                .with_optional(hlsl::PATCH_SIGNATURE, self.signature(self.program.function(id), Stage::Hull))
                .with_optional(hlsl::PATCH_LINK_NAME, self.program.function(id).link_name);
        }
    }

    pub(crate) fn signature(&mut self, function: &Function<'_>, stage: Stage) -> Option<Type<'c>> {
        let this = Decorations::new(self.context, &Default::default()).flag(decoration::INOUT, true);
        let mut members = Vec::from_iter(function.this.map(|ty| this.member("this", self.types.get(ty))));
        for parameter in &function.parameters {
            let local = self.program.local(parameter.local);
            let decorations = Decorations::new(self.context, &parameter.interface)
                .flag(decoration::OUT, parameter.direction == Direction::Out)
                .flag(decoration::INOUT, parameter.direction == Direction::InOut)
                .flag(decoration::ROW_MAJOR, parameter.row_major)
                .flag(decoration::PRECISE, local.precise);
            let decorations = match parameter.purpose {
                Purpose::Plain => decorations,
                Purpose::PerVertex => decorations.flag(decoration::PER_VERTEX, true),
                Purpose::PerPrimitive => decorations.flag(decoration::PER_PRIMITIVE, true),
                Purpose::Indices => decorations.flag(decoration::INDICES, true),
                Purpose::Payload => decorations.flag(decoration::PAYLOAD, true),
                Purpose::OutputPatch if stage == Stage::Hull => decorations.flag(decoration::OUTPUT_PATCH, true),
                Purpose::OutputPatch => decorations.flag(decoration::PER_VERTEX, true),
                Purpose::Stream(vertex) => decorations.ty(decoration::STREAM, self.types.get(vertex)),
            };
            members.push(decorations.member(local.name, self.types.get(local.ty)));
        }
        members.extend(self.types.unless_void(function.result).map(|ty| {
            Decorations::new(self.context, &function.result_interface)
                .flag(decoration::ROW_MAJOR, function.result_row_major)
                .flag(decoration::PRECISE, function.result_precise)
                .member("return", ty)
        }));
        (!members.is_empty()).then(|| self.context.structure(function.name, members))
    }
}
