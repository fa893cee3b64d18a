//! The declarations of a module. Each is emitted when it is first asked for.

use crate::function;
use crate::module::ModuleEmitter;
use crate::types::Decorations;
use hlsl_dialect::{self as hlsl, Hlsl, decoration};
use hlsl_ir::control::RESULT;
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Op, Space, Type};
use hlsl_language::Constant;
use hlsl_resource_dialect::{self as resource, Resource};
use hlsl_sema::tree::{Binding, Direction, Function, FunctionId, GlobalId, Storage};
use hlsl_syntax::Span;
use smallvec::SmallVec;

pub(crate) fn bits_of(constants: &[Constant]) -> SmallVec<[u64; 16]> {
    constants.iter().map(|constant| constant.bits()).collect()
}

impl<'c> ModuleEmitter<'c, '_> {
    pub(crate) fn global(&mut self, id: GlobalId) -> Op<'c> {
        if let Some(&op) = self.globals.get(&id) {
            return op;
        }
        let global = self.program.global(id);
        let symbol = self.symbol(global.name);
        let mut builder = self.declaration_builder(global.span);
        if let Some(entry_point) = self.functions.get(&self.program.entry_point.function) {
            builder.point = entry_point.before();
        }
        let variable = |space| builder.create(Hlsl::Global, &[], &[]).with(hlsl::SPACE, space);
        let op = match global.storage {
            Storage::Static { initial, constant } => variable(if constant { Space::Constant } else { Space::Private })
                .with_optional(hlsl::INITIAL, initial.filter(|initial| !initial.is_empty()).map(bits_of).as_deref()),
            Storage::GroupShared => variable(Space::Groupshared),
            Storage::Resource(binding) => bind(builder.create(Resource::Declare, &[], &[]), &binding)
                .with_optional(resource::SOURCE_NAME, (symbol != global.name).then_some(global.name)),
            Storage::SpecializationConstant { id, default } => (builder.create(Hlsl::SpecializationConstant, &[], &[]))
                .with(hlsl::VALUE, &[default.bits()])
                .with(hlsl::CONSTANT_ID, id),
        };
        self.globals.insert(id, op.with(NAME, &symbol).with(TYPE, self.types.get(global.ty)));
        op
    }

    pub(crate) fn function(&mut self, id: FunctionId) -> Op<'c> {
        if let Some(&op) = self.functions.get(&id) {
            return op;
        }
        let function = self.program.function(id);
        let op = self.empty_function(function.name, function.span);
        if let Some(this) = function.this {
            op.block(0).add_argument(self.context.pointer(self.types.get(this), Space::Function));
        }
        for parameter in &function.parameters {
            let ty = self.types.get(self.program.local(parameter.local).ty);
            let by_value = parameter.direction == Direction::In;
            op.block(0).add_argument(if by_value { ty } else { self.context.pointer(ty, Space::Function) });
        }
        self.functions.insert(id, op.with_optional(RESULT, self.types.unless_void(function.result)));
        self.pending.push_back(id);
        op
    }

    fn empty_function(&mut self, name: &str, span: Span) -> Op<'c> {
        self.declaration_builder(span).create(Hlsl::Func, &[], &[]).with(NAME, &self.symbol(name))
    }

    pub(crate) fn entry_point(&mut self) {
        let entry_point = self.program.entry_point;
        let function = self.program.function(entry_point.function);
        let threads = entry_point.threads.map(|threads| threads.map(u64::from));
        let wave_size: Option<SmallVec<[u64; 3]>> = (entry_point.wave_size).map(|size| {
            [Some(size.minimum), size.maximum, size.preferred].into_iter().flatten().map(u64::from).collect()
        });
        let op = (self.declaration_builder(function.span).create(Hlsl::EntryPoint, &[], &[]))
            .with(hlsl::SYMBOL, self.function(entry_point.function).get(NAME))
            .with(hlsl::ENTRY_NAME, function.name)
            .with(hlsl::STAGE, entry_point.stage)
            .with_optional(hlsl::THREADS, threads.as_ref().map(|threads| &threads[..]))
            .with_optional(hlsl::WAVE_SIZE, wave_size.as_deref())
            .with(hlsl::EARLY_DEPTH_STENCIL, entry_point.early_depth_stencil)
            .with(hlsl::WAVE_OPS_INCLUDE_HELPER_LANES, entry_point.wave_ops_include_helper_lanes)
            .with_optional(hlsl::ROOT_SIGNATURE, entry_point.root_signature.map(|signature| signature.text))
            .with_optional(hlsl::SIGNATURE, self.signature(function));
        if !self.program.initializers.is_empty() {
            let initializer = self.empty_function("initialize_statics", function.span);
            op.set(hlsl::INITIALIZER, initializer.get(NAME));
            function::define_initializer(self, initializer);
        }
    }

    fn signature(&mut self, function: &Function<'_>) -> Option<Type<'c>> {
        let mut members = Vec::new();
        for parameter in &function.parameters {
            let local = self.program.local(parameter.local);
            let decorations = Decorations::new(self.context, &parameter.interface)
                .flag(decoration::OUT, parameter.direction == Direction::Out)
                .flag(decoration::INOUT, parameter.direction == Direction::InOut)
                .flag(decoration::ROW_MAJOR, parameter.row_major)
                .flag(decoration::PRECISE, local.precise);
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

fn bind<'c>(declaration: Op<'c>, binding: &Binding<'_>) -> Op<'c> {
    declaration
        .with_optional(resource::REGISTER, binding.register)
        .with_optional(resource::REGISTER_SPACE, binding.space)
        .with_optional(resource::BINDING, binding.vulkan_binding)
        .with_optional(resource::SET, binding.vulkan_set)
        .with_optional(resource::COUNTER_BINDING, binding.counter_binding)
        .with(resource::BLOCK, binding.is_block)
        .with(resource::COHERENT, binding.globally_coherent)
        .with_optional(resource::NORMALIZATION, binding.normalization)
        .with(resource::PUSH_CONSTANT, binding.push_constant)
        .with(resource::COMBINED_IMAGE_SAMPLER, binding.combined_image_sampler)
        .with_optional(resource::IMAGE_FORMAT, binding.image_format)
}
