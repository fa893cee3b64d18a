//! Declarations of resources, their handles, and what is asked or counted of a resource as a whole.

use super::Lowering;
use crate::registers;
use hlsl_dx_dialect::{Binding, Declaration, Operation, ResourceProperties, Structure, constant_of, handle_type, keys};
use hlsl_ir::property::NAME;
use hlsl_ir::{Module, Op, Result, Values};
use hlsl_language::{ResourceKind, Scalar};
use hlsl_resource_dialect::{
    BLOCK, COHERENT, DECLARATION, DECREMENT, Handle, NON_UNIFORM, NORMALIZATION, Place, Resource,
};
use smallvec::smallvec;

impl<'c> Lowering<'_, 'c> {
    pub(super) fn declare_resources(&mut self, module: Module<'c>) -> Result {
        // Reflection lists resources in this order, and DXC has texture buffers last.
        let mut declarations: Vec<_> = module.declarations(Resource::Declare).collect();
        declarations.sort_by_key(|&old| registers::handle(old).kind == ResourceKind::TextureBuffer);
        for old in declarations {
            let handle = registers::handle(old);
            if let Some(block) = handle.element.filter(|_| old.has(BLOCK)) {
                self.constant_layout.declare_block(block);
            }
            let new = self.declare(old, Declaration::Resource);
            let name = old.try_get(keys::SOURCE_NAME).unwrap_or(old.get(NAME));
            new.with_optional(keys::SOURCE_NAME, (name != new.get(NAME)).then_some(name));
            self.properties(old, handle).store(new);
            registers::binding(old)?.store(new);
            super::reflection::describe(old, new);
        }
        Ok(())
    }

    /// `op` is the declaration, or takes the handle from a heap.
    fn properties(&self, op: Op<'c>, handle: Handle<'c>) -> ResourceProperties {
        let (size, alignment) = match Place::of_element(handle) {
            Some(element) if handle.kind.is_structured() => {
                (self.structured_layout.stride(element), self.structured_layout.extent(element).alignment)
            }
            Some(block) if handle.kind.is_constant_block() => (self.constant_layout.extent(block).size, 0),
            _ => (handle.stride, 0),
        };
        let texel = handle.texel();
        ResourceProperties {
            kind: handle.kind,
            access: handle.access,
            component: texel.and_then(|texel| texel.scalar()),
            components: texel.and_then(|texel| texel.lanes()).unwrap_or(0),
            normalization: op.try_get(NORMALIZATION),
            samples: handle.samples,
            size,
            alignment,
            feedback: handle.feedback,
            coherent: op.has(COHERENT),
            counter: false,
        }
    }

    pub(super) fn handle(&mut self, op: Op<'c>) -> Result<Values<'c>> {
        let source = Handle::of(op.value().ty()).ok_or_else(|| op.error("an array of resources is used as a whole"))?;
        let resource = op.try_get(DECLARATION).map(|name| self.declared[name][0]);
        // DXIL has an array of one as a single resource, whose index must be constant.
        let is_single = resource.is_some_and(|resource| Binding::of(resource).count == Some(1));
        let index = self.named(op, "index").first().copied().filter(|_| !is_single);
        let index = index.unwrap_or_else(|| self.builder.word(0));
        let ty = handle_type(op.context());
        let handle = match resource {
            Some(resource) => {
                let first = if self.options.profile.is_library() { 0 } else { Binding::of(resource).register };
                let register = self.builder.offset(index, first);
                self.builder
                    .inner
                    .create(Structure::CreateHandle, &[register], &[ty])
                    .with(keys::SYMBOL, resource.get(NAME))
            }
            None => {
                let handle = self.builder.inner.create(Structure::CreateHandleFromHeap, &[index], &[ty]);
                self.properties(op, source).store(handle);
                handle
            }
        };
        handle.set(keys::NON_UNIFORM, op.has(NON_UNIFORM) && constant_of(index).is_none());
        Ok(smallvec![self.builder.shared(handle).value()])
    }

    /// A buffer has a counter exactly if it is used.
    pub(super) fn update_counter(&mut self, op: Op<'c>) -> Values<'c> {
        let buffer = self.operand(op, 0);
        let declaration = op.operand(0).definition().and_then(|handle| handle.try_get(DECLARATION));
        if let Some(owner) = declaration.map(|name| self.declared[name][0]).or(buffer.definition()) {
            ResourceProperties { counter: true, ..ResourceProperties::of(owner) }.store(owner);
        }
        let step = if op.has(DECREMENT) { u8::MAX } else { 1 };
        self.builder.operation(Operation::BufferUpdateCounter, Scalar::U32, &[buffer], &[step.into()]).results()
    }

    pub(super) fn query(&mut self, op: Op<'c>, kind: Resource) -> Values<'c> {
        const COUNT_FIELD: usize = 3;

        let (handle, resource) = (Handle::of_value(op.operand(0)), self.operand(op, 0));
        if kind == Resource::SamplePosition {
            let operands = [resource, self.operand(op, 1)];
            return self
                .builder
                .operation(Operation::Texture2DMSGetSamplePosition, Scalar::F32, &operands, &[])
                .results();
        }
        let level = match self.named(op, "level").first() {
            _ if !handle.kind.is_texture() || handle.kind.is_multisampled() => self.builder.undefined(Scalar::U32),
            Some(&level) => level,
            None => self.builder.word(0),
        };
        let dimensions = self.builder.operation(Operation::GetDimensions, Scalar::U32, &[resource, level], &[]);
        let fields = self.builder.shared(dimensions).results();
        let wanted = if kind == Resource::Size { 0..op.value().ty().scalar_count() as usize } else { COUNT_FIELD..4 };
        Values::from_slice(&fields[wanted])
    }
}
