//! The declarations of a module. Each is emitted when it is first asked for.

use crate::inline_spirv::decoration_list;
use crate::module::ModuleEmitter;
use hlsl_dialect::{self as hlsl, Hlsl};
use hlsl_ir::control::RESULT;
use hlsl_ir::inline_spirv::SPIRV_DECORATIONS;
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Op, Space, subobject};
use hlsl_language::{Constant, Stage};
use hlsl_resource_dialect::{self as resource, Resource};
use hlsl_sema::tree::{Binding, Direction, Function, FunctionId, GlobalId, Storage, Subobject};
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
        if let Some(entry_point) =
            self.program.entry_points.first().and_then(|entry| self.functions.get(&entry.function))
        {
            builder.point = entry_point.before();
        }
        let variable = |space| builder.create(Hlsl::Global, &[], &[]).with(hlsl::SPACE, space);
        let op = match global.storage {
            Storage::Static { initial, constant } => variable(if constant { Space::Constant } else { Space::Private })
                .with_optional(hlsl::INITIAL, initial.filter(|initial| !initial.is_empty()).map(bits_of).as_deref()),
            Storage::GroupShared { is_linked } => {
                variable(Space::Groupshared).with_optional(hlsl::LINK_NAME, is_linked.then_some(global.name))
            }
            Storage::Spirv { class, decorations } => (variable(Space::Spirv).with(hlsl::STORAGE_CLASS, class))
                .with_optional(SPIRV_DECORATIONS, decoration_list(self.context, decorations)),
            Storage::Resource(binding) => bind(builder.create(Resource::Declare, &[], &[]), &binding)
                .with_optional(resource::SOURCE_NAME, (symbol != global.name).then_some(global.name)),
            Storage::SpecializationConstant { id, default } => (builder.create(Hlsl::SpecializationConstant, &[], &[]))
                .with(hlsl::VALUE, &[default.bits()])
                .with(hlsl::CONSTANT_ID, id),
        };
        if self.options.target == hlsl_language::Target::Spirv {
            self.place_members(op, global.ty);
        }
        self.globals.insert(id, op.with(NAME, &symbol).with(TYPE, self.types.get(global.ty)));
        op
    }

    pub(crate) fn function(&mut self, id: FunctionId) -> Op<'c> {
        if let Some(&op) = self.functions.get(&id) {
            return op;
        }
        let function = self.program.function(id);
        if function.body.is_none() {
            let external = self.external(function);
            return *self.functions.entry(id).or_insert(external);
        }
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
        self.give_scope(op, function);
        self.pending.push_back(id);
        op
    }

    fn external(&mut self, function: &Function<'_>) -> Op<'c> {
        (self.declaration_builder(function.span).create(Hlsl::External, &[], &[]))
            .with(NAME, &self.symbol(function.name))
            .with_optional(hlsl::LINK_NAME, function.link_name)
            .with_optional(hlsl::SIGNATURE, self.signature(function, Stage::Library))
            .with_optional(RESULT, self.types.unless_void(function.result))
    }

    pub(crate) fn subobject(&mut self, declared: &Subobject<'_>) {
        let context = self.context;
        let numbers = declared.numbers.iter().map(|&number| context.integer(number.into()));
        let texts = declared.texts.iter().map(|text| context.text(text.text));
        (self.declaration_builder(declared.span).create(Hlsl::Subobject, &[], &[]))
            .with(subobject::NAME, declared.name)
            .with(subobject::KIND, declared.kind)
            .set(subobject::FIELDS, context.list(numbers.chain(texts)));
    }

    pub(crate) fn empty_function(&mut self, name: &str, span: Span) -> Op<'c> {
        self.declaration_builder(span).create(Hlsl::Func, &[], &[]).with(NAME, &self.symbol(name))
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
        .with(resource::MEMBER, binding.is_member)
        .with(resource::COHERENT, binding.globally_coherent)
        .with_optional(resource::NORMALIZATION, binding.normalization)
        .with(resource::PUSH_CONSTANT, binding.push_constant)
        .with(resource::SHADER_RECORD, binding.shader_record)
        .with(resource::COMBINED_IMAGE_SAMPLER, binding.combined_image_sampler)
        .with_optional(resource::INPUT_ATTACHMENT, binding.input_attachment)
        .with_optional(resource::IMAGE_FORMAT, binding.image_format)
        .with_optional(SPIRV_DECORATIONS, decoration_list(declaration.context(), binding.decorations))
}
