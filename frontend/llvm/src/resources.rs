//! Declares resources, and makes their handles where they are used.
//!
//! The code reaches a buffer's contents by offsets, so the buffer has no type here but its size.

use crate::function::Importer;
use crate::reference::{Base, Reference, View};
use crate::unit::Unit;
use crate::{Result, malformed};
use hlsl_dx_dialect::ResourceProperties;
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Member, Type, Types, Value};
use hlsl_language::{ResourceKind, Scalar};
use hlsl_resource_dialect::*;

/// The size of a register of a constant buffer.
pub(crate) const REGISTER_BYTES: u32 = 16;
/// The most registers that a constant buffer can have. Nothing says how many a texture buffer has.
const MOST_REGISTERS: u32 = 4096;

/// Where an application binds a resource.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Registers {
    pub space: Option<u32>,
    pub first: Option<u32>,
    /// None for an unbounded array.
    pub count: Option<u32>,
}

impl<'c> Unit<'_, 'c> {
    /// A resource of a descriptor heap.
    pub fn view(&self, properties: &ResourceProperties) -> Result<View<'c>> {
        let (context, kind) = (self.context(), properties.kind);
        let mut handle = Handle { feedback: properties.feedback, ..Handle::new(kind, properties.access, None) };
        if kind.has_texels() {
            let scalar = properties.component.filter(|_| (1..=4).contains(&properties.components));
            let scalar = scalar.ok_or_else(|| malformed("a texel has no components, or more than four"))?;
            handle.element = Some(memory_form(context.vector(scalar, properties.components)));
            handle.samples = if kind.is_multisampled() { properties.samples } else { 0 };
        } else if kind.is_constant_block() {
            let count = Some(properties.size.div_ceil(REGISTER_BYTES))
                .filter(|&count| count > 0 && kind == ResourceKind::ConstantBuffer);
            let registers = context.array(context.vector(Scalar::U32, 4), count.or(Some(MOST_REGISTERS)));
            handle.element = Some(context.structure("Registers", [Member::new("registers", registers, [])]));
        } else if kind.is_structured() {
            handle.stride = Some(properties.size)
                .filter(|&size| size > 0)
                .ok_or("a structured buffer of empty elements is not supported")?;
        }
        let ResourceProperties { coherent, normalization, .. } = *properties;
        Ok(View { declaration: None, handle, non_uniform: false, coherent, normalization })
    }

    /// One without a name is named for its register.
    pub fn declare_resource(
        &mut self,
        name: &str,
        properties: &ResourceProperties,
        registers: Registers,
    ) -> Result<View<'c>> {
        let (view, Registers { space, first, count }) = (self.view(properties)?, registers);
        let one = view.handle.ty(self.context());
        let ty = if count == Some(1) { one } else { self.context().array(one, count) };
        let name = match (name, space) {
            ("", None | Some(0)) => &format!("{}{}", properties.class(), first.unwrap_or(0)),
            ("", Some(space)) => &format!("{}{}.space{space}", properties.class(), first.unwrap_or(0)),
            _ => name,
        };
        let declaration = self.declare(Resource::Declare, name).with(TYPE, ty).with_optional(REGISTER, first);
        declaration.with_optional(SOURCE_NAME, (declaration.get(NAME) != name).then_some(name));
        declaration
            .with_optional(REGISTER_SPACE, space)
            .with(COHERENT, view.coherent)
            .with_optional(NORMALIZATION, view.normalization);
        Ok(View { declaration: Some(declaration), ..view })
    }
}

impl<'c> Importer<'_, '_, 'c> {
    pub fn resource(&mut self, view: View<'c>, descriptor: Value<'c>) -> Reference<'c> {
        Reference { descriptor, ..self.refer(Some(Base::Resource(view))) }
    }

    pub fn handle(&mut self, resource: &Reference<'c>) -> Result<Value<'c>> {
        let view = resource.view()?;
        let ty = [view.handle.ty(self.unit.context())];
        let op = match view.declaration {
            Some(declaration) => {
                let index = [("index", (declaration.get(TYPE) != ty[0]).then_some(resource.descriptor))];
                self.builder
                    .create_with_optional(Resource::Handle, &[], &index, &ty)
                    .with(DECLARATION, declaration.get(NAME))
            }
            None => {
                let op = self.builder.create(Resource::HeapHandle, &[resource.descriptor], &ty);
                op.with(COHERENT, view.coherent).with_optional(NORMALIZATION, view.normalization)
            }
        };
        Ok(op.with(NON_UNIFORM, view.non_uniform && op.operand_count() > 0).value())
    }

    /// The results of an operation that reads a `ty`, and perhaps its residency status.
    pub fn read_results(&self, ty: Type<'c>, wants_status: bool) -> Types<'c> {
        std::iter::once(ty).chain(wants_status.then(|| self.unit.context().scalar(Scalar::U32))).collect()
    }

    /// `step` is the byte 1 or -1.
    pub fn update_counter(&mut self, buffer: &Reference<'c>, step: Option<u64>) -> Result<Value<'c>> {
        let step = step.filter(|step| matches!(step, 1 | 0xFF)).ok_or("a counter can only be changed by 1 or -1")?;
        let (handle, word) = (self.handle(buffer)?, self.unit.context().scalar(Scalar::U32));
        Ok(self.builder.create(Resource::UpdateCounter, &[handle], &[word]).with(DECREMENT, step != 1).value())
    }
}
