//! Pointers and handles, and the checks of indices.

use crate::Expression;
use crate::function::Function;
use crate::text::variant_name;
use hlsl_dialect::{Hlsl, constant_index};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Op, Result, Value, Values};
use hlsl_language::{Intrinsic as I, Scalar};
use hlsl_resource_dialect::{self as resource, Resource};
use naga::{AddressSpace, GlobalVariable, Handle, TypeInner};

/// What an expression of any type stands for.
#[derive(Clone, Copy)]
pub(crate) enum Place<'c> {
    /// Data, a texture or sampler, or a pointer to a variable.
    Value(Value<'c>),
    Buffer(Bytes<'c>),
    /// The declaration of a binding array.
    Array(Op<'c>),
}

/// A pointer into a buffer.
#[derive(Clone, Copy)]
pub(crate) struct Bytes<'c> {
    pub buffer: Value<'c>,
    /// The offset is the sum of these two.
    pub fixed: u32,
    pub varying: Option<Value<'c>>,
    /// A power of two that divides `varying`.
    pub alignment: u32,
    /// Whether the index into a runtime-sized array was in range. Nothing is written if it was not.
    pub in_range: Option<Value<'c>>,
}

impl<'c> Bytes<'c> {
    pub(crate) fn start(buffer: Value<'c>) -> Self {
        Self { buffer, fixed: 0, varying: None, alignment: 1 << 31, in_range: None }
    }

    pub(crate) fn after(self, bytes: u32) -> Self {
        Self { fixed: self.fixed.wrapping_add(bytes), ..self }
    }
}

/// The bytes from one component, column or element to the next.
pub(crate) fn stride_of(ty: &TypeInner) -> u32 {
    match *ty {
        TypeInner::Array { stride, .. } => stride,
        TypeInner::Matrix { rows, scalar, .. } => u32::from(rows).next_power_of_two() * u32::from(scalar.width),
        _ => ty.scalar_width().map_or(0, u32::from),
    }
}

impl<'c> Function<'_, 'c, '_> {
    pub(crate) fn place(&mut self, expression: Expression) -> Result<Place<'c>> {
        if let Some(known) = self.values[expression.index()] {
            return Ok(Place::Value(self.reach(known)));
        }
        Ok(match self.source.expressions[expression] {
            naga::Expression::FunctionArgument(index) => Place::Value(self.entry.argument(index as usize)),
            naga::Expression::LocalVariable(local) => Place::Value(self.locals[local.index()]),
            naga::Expression::GlobalVariable(global) => self.global(global)?,
            naga::Expression::AccessIndex { base, index } => {
                let index = self.builder.uint(index);
                self.access(base, index, false)?
            }
            naga::Expression::Access { base, index } => {
                let non_uniform = self.info[index].uniformity.non_uniform_result.is_some();
                let index = self.unsigned(index)?;
                self.access(base, index, non_uniform)?
            }
            _ => Place::Value(self.evaluate(expression)?),
        })
    }

    pub(crate) fn value(&mut self, expression: Expression) -> Result<Value<'c>> {
        match self.place(expression)? {
            Place::Value(value) => Ok(value),
            _ => Err(self.unit.unsupported(format!("this use of a {}", variant_name(self.type_of(expression))))),
        }
    }

    /// An index or a coordinate. A negative one becomes too large.
    pub(crate) fn unsigned(&mut self, expression: Expression) -> Result<Value<'c>> {
        let value = self.value(expression)?;
        Ok(self.builder.cast(value, Scalar::U32))
    }

    pub(crate) fn global(&mut self, handle: Handle<GlobalVariable>) -> Result<Place<'c>> {
        let declaration = self.unit.global(handle)?;
        if declaration.is(Hlsl::Global) {
            return Ok(Place::Value(self.builder.address_of(declaration)));
        }
        if !declaration.get(TYPE).is_handle() {
            return Ok(Place::Array(declaration));
        }
        let is_opaque = self.unit.source.global_variables[handle].space == AddressSpace::Handle;
        let handle = self.handle(declaration, None).value();
        Ok(if is_opaque { Place::Value(handle) } else { Place::Buffer(Bytes::start(handle)) })
    }

    pub(crate) fn handle(&mut self, declaration: Op<'c>, index: Option<Value<'c>>) -> Op<'c> {
        let ty = declaration.get(TYPE).without_arrays();
        (self.builder.create_with_optional(Resource::Handle, &[], &[("index", index)], &[ty]))
            .with(resource::DECLARATION, declaration.get(NAME))
    }

    fn clamp_index(&mut self, index: Value<'c>, length: Option<u32>) -> Value<'c> {
        // DXIL takes only a constant as the index of an array of one resource.
        if length == Some(1) {
            return self.builder.uint(0);
        }
        let length = length.filter(|_| !self.unit.pipeline.unchecked_indices);
        length.map_or(index, |length| self.with(I::Min, index, length.saturating_sub(1)))
    }

    fn access(&mut self, base: Expression, index: Value<'c>, non_uniform: bool) -> Result<Place<'c>> {
        let pointee = self.type_of(base).pointer_base_type();
        Ok(match (self.place(base)?, pointee) {
            (Place::Array(declaration), pointee) => {
                let index = self.clamp_index(index, declaration.get(TYPE).part_count());
                let handle = self.handle(declaration, Some(index)).with(resource::NON_UNIFORM, non_uniform).value();
                if pointee.is_some() { Place::Buffer(Bytes::start(handle)) } else { Place::Value(handle) }
            }
            (Place::Buffer(bytes), pointee) => {
                let pointee = pointee.expect("only a pointer leads into a buffer");
                Place::Buffer(self.access_bytes(bytes, pointee.inner_with(&self.unit.source.types), index)?)
            }
            (Place::Value(base), _) => {
                let ty = base.ty().pointee().unwrap_or(base.ty());
                let member = constant_index(index).filter(|_| ty.members().is_some());
                let index = self.clamp_index(index, ty.part_count());
                Place::Value(match (base.ty().pointee(), member) {
                    (Some(_), Some(member)) => self.builder.member(base, member),
                    (Some(_), None) => self.builder.element(base, index),
                    (None, _) => self.builder.part_at(base, index),
                })
            }
        })
    }

    fn access_bytes(&mut self, mut bytes: Bytes<'c>, ty: &TypeInner, mut index: Value<'c>) -> Result<Bytes<'c>> {
        let length = match *ty {
            TypeInner::Struct { ref members, .. } => {
                let member = constant_index(index).expect("a member's index is constant");
                return Ok(bytes.after(members[member as usize].offset));
            }
            TypeInner::Array { size, .. } => self.unit.length(size)?,
            _ => ty.components(),
        };
        let stride = stride_of(ty);
        index = self.clamp_index(index, length);
        if length.is_none() && !self.unit.pipeline.unchecked_indices {
            let length = self.array_length(bytes, stride);
            let (in_range, first) = (self.apply(I::Lt, &[index, length]), self.builder.uint(0));
            index = self.apply(I::Select, &[in_range, index, first]);
            bytes.in_range = Some(in_range);
        }
        if let Some(known) = constant_index(index) {
            return Ok(bytes.after(known.wrapping_mul(stride)));
        }
        let step = self.with(I::Mul, index, stride);
        let varying = bytes.varying.map_or(step, |before| self.apply(I::Add, &[before, step]));
        Ok(Bytes { varying: Some(varying), alignment: bytes.alignment.min(stride & stride.wrapping_neg()), ..bytes })
    }

    pub(crate) fn load(&mut self, pointer: Expression) -> Result<Value<'c>> {
        match (self.place(pointer)?, self.type_of(pointer).pointer_base_type()) {
            (Place::Value(pointer), _) => Ok(self.builder.load(pointer)),
            (Place::Buffer(bytes), Some(ty)) => self.load_bytes(bytes, &ty),
            _ => Err(self.unit.unsupported("loading a whole binding array")),
        }
    }

    pub(crate) fn store(&mut self, pointer: Expression, value: Value<'c>) -> Result {
        match (self.place(pointer)?, self.type_of(pointer).pointer_base_type()) {
            (Place::Value(pointer), _) => self.builder.store(pointer, value),
            (Place::Buffer(bytes), Some(ty)) => {
                self.only_if(bytes.in_range, &[], |this| this.store_bytes(bytes, &ty, value).map(|()| Values::new()))?;
            }
            _ => return Err(self.unit.unsupported("storing a whole binding array")),
        }
        Ok(())
    }
}
