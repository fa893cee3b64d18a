//! `target("dx.…")` types, `llvm.dx.resource.*` and `!hlsl.cbs`.

use crate::function::{Call, Importer};
use crate::reference::{Base, Reference, View};
use crate::resources::Registers;
use crate::types::Number;
use crate::unit::Unit;
use crate::values::Item;
use crate::{Result, malformed};
use hlsl_dialect::{Hlsl, constant_index};
use hlsl_dx_dialect::ResourceProperties;
use hlsl_dxil::assembly::{Extensions, TargetType};
use hlsl_dxil::bitcode::{self, Constant, Instruction, Type, TypeId, ValueId};
use hlsl_dxil::program::Node;
use hlsl_ir::{Op, Values};
use hlsl_language::{Access, ResourceKind, Scalar};
use hlsl_resource_dialect::Resource;
use rustc_hash::FxHashMap;

pub(super) const PREFIX: &str = "llvm.dx.resource.";

pub(crate) struct Declarations<'m, 'c> {
    extensions: Option<&'m Extensions>,
    /// By type, registers, and the number of an implicit binding.
    resources: FxHashMap<(TypeId, Registers, Option<u32>), View<'c>>,
    implicit: Vec<(u32, Op<'c>)>,
}

impl<'m> Declarations<'m, '_> {
    pub fn new(extensions: Option<&'m Extensions>) -> Self {
        Self { extensions, resources: FxHashMap::default(), implicit: Vec::new() }
    }
}

impl<'m, 'c> Unit<'m, 'c> {
    fn target_type(&self, ty: TypeId) -> Result<&'m TargetType> {
        self.kernels
            .extensions
            .and_then(|extensions| extensions.targets.get(&ty))
            .ok_or_else(|| malformed("a handle is of no target type"))
    }

    fn properties(&self, ty: TypeId) -> Result<ResourceProperties> {
        let TargetType { name, types, numbers } = self.target_type(ty)?;
        let is = |index: usize| numbers.get(index).is_some_and(|&flag| flag != 0);
        let access = if is(1) {
            Access::Ordered
        } else if is(0) {
            Access::Write
        } else {
            Access::Read
        };
        Ok(match (name.as_str(), &types[..]) {
            ("dx.RawBuffer", &[element]) if matches!(self.source.ty(element), Type::Integer(8) | Type::Void) => {
                ResourceProperties::new(ResourceKind::ByteAddressBuffer, access)
            }
            ("dx.RawBuffer", &[element]) => ResourceProperties {
                size: self.types.size(element),
                ..ResourceProperties::new(ResourceKind::StructuredBuffer, access)
            },
            ("dx.TypedBuffer", &[texel]) => {
                let (scalar, count) = (self.types.number(texel)?.scalar, self.types.leaf_count(texel) as u32);
                let (scalar, components) =
                    if scalar == Scalar::F64 { (Scalar::U32, count.saturating_mul(2)) } else { (scalar, count) };
                let component = Some(if is(2) && count == components { scalar.signed() } else { scalar });
                ResourceProperties {
                    component,
                    components,
                    ..ResourceProperties::new(ResourceKind::TypedBuffer, access)
                }
            }
            ("dx.CBuffer", &[layout]) if matches!(self.source.ty(layout), Type::Struct { .. }) => ResourceProperties {
                size: self.types.size(layout),
                ..ResourceProperties::new(ResourceKind::ConstantBuffer, Access::Read)
            },
            _ => return Err(format!("this use of target(\"{name}\") is not supported")),
        })
    }

    /// The text that a pointer to a constant global points to.
    fn text(&self, pointer: bitcode::Value) -> String {
        let ValueId::Global(global) = pointer.id else { return String::new() };
        match self.source.globals[global as usize].initializer.and_then(|bytes| self.source.constant(bytes)) {
            Some(Constant::Data(bytes)) => String::from_utf8_lossy(
                &bytes.iter().map(|&byte| byte as u8).take_while(|&byte| byte != 0).collect::<Vec<_>>(),
            )
            .into_owned(),
            _ => String::new(),
        }
    }

    /// The resource of a call of `handlefrombinding` or `handlefromimplicitbinding`, whose first three arguments are
    /// these.
    fn binding(&mut self, call: Call<'m>, numbers: [Option<u32>; 3]) -> Result<View<'c>> {
        let [Some(first), Some(second), Some(count)] = numbers else {
            return Err("the binding of a resource is not constant; Clang makes it so from -O1 on".to_owned());
        };
        let count = Some(count).filter(|&count| count != u32::MAX && count != 0);
        let (registers, order) = match call.name.contains("implicit") {
            true => (Registers { space: Some(second), first: None, count }, Some(first)),
            false => (Registers { space: Some(first), first: Some(second), count }, None),
        };
        let key = (call.result()?, registers, order);
        if let Some(&known) = self.kernels.resources.get(&key) {
            return Ok(known);
        }
        let view = self.declare_resource(&self.text(call.argument(4)?), &self.properties(key.0)?, registers)?;
        self.kernels.resources.insert(key, view);
        self.kernels.implicit.extend(order.zip(view.declaration));
        Ok(view)
    }

    /// Resources without a register get theirs in the order of declaration.
    pub(super) fn order_implicit_bindings(&mut self) {
        self.kernels.implicit.sort_by_key(|&(order, _)| order);
        self.kernels.implicit.iter().rev().for_each(|(_, declaration)| {
            let start = self.module.body().first().filter(|first| first != declaration);
            start.into_iter().for_each(|first| declaration.move_to(first.before()));
        });
    }

    /// The call whose handle is stored to a global.
    fn initializer_of(&self, global: ValueId) -> Option<Call<'m>> {
        (0..self.source.functions.len() as u32).find_map(|function| self.initializer_in(function, global))
    }

    fn initializer_in(&self, function: u32, global: ValueId) -> Option<Call<'m>> {
        let (body, parameters) = crate::outline::definition(self.source, function)?;
        let stored = body.instructions.iter().find_map(|(instruction, _)| match *instruction {
            Instruction::Store { pointer, value, .. } if pointer.id == global => match value.id {
                ValueId::Local(local) => Some(local as usize),
                _ => None,
            },
            _ => None,
        })?;
        // The locals are the parameters, and then the instructions that have results.
        let mut locals = body.instructions.iter().filter(|(_, result)| result.is_some());
        let (instruction, result) = locals.nth(stored.checked_sub(parameters.len())?)?;
        let Instruction::Call { callee, arguments, .. } = instruction else { return None };
        let ValueId::Function(callee) = callee.id else { return None };
        Some(Call { name: &self.source.functions[callee as usize].name, arguments, result: *result })
    }

    /// Each node of `!hlsl.cbs` lists the global of a handle, and then one for each member that is not padding.
    pub(super) fn declare_constant_buffers(&mut self) -> Result {
        for node in Node::named(self.source, "hlsl.cbs") {
            let Some(call) = node.value(0).and_then(|handle| self.initializer_of(handle.id)) else { continue };
            let number = |index| Some(self.source.bits(*call.arguments.get(index)?)? as u32);
            let (view, layout) =
                (self.binding(call, [0, 1, 2].map(number))?, self.target_type(call.result()?)?.types[0]);
            let is_padding =
                |ty| matches!(self.source.ty(ty), Type::Array(..)) && self.types.numbers_in(ty) == [Number::BYTE];
            let fields =
                (0..self.source.ty(layout).parts().count() as u32).filter_map(|index| self.types.part(layout, index));
            for ((_, offset), index) in fields.filter(|&(ty, _)| !is_padding(ty)).zip(1..) {
                if let Some(ValueId::Global(member)) = node.value(index).map(|member| member.id) {
                    self.aliases.insert(member, (Base::Resource(view), offset));
                }
            }
        }
        Ok(())
    }
}

impl<'m, 'c> Importer<'_, 'm, 'c> {
    /// `name` is what follows [`PREFIX`].
    pub(super) fn resource_call(&mut self, name: &str, call: Call<'m>) -> Result<Option<Item<'c>>> {
        let is = |start: &str| name.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        Ok(Some(match *call.arguments {
            [first, second, count, index, _] if is("handlefrombinding") || is("handlefromimplicitbinding") => {
                let numbers = [self.word(first)?, self.word(second)?, self.word(count)?].map(constant_index);
                let (view, index) = (self.unit.binding(call, numbers)?, self.word(index)?);
                self.resource(view, index).into()
            }
            [index] if is("nonuniformindex") => {
                let index = self.word(index)?;
                self.builder.value(Hlsl::NonUniform, &[index], index.ty()).into()
            }
            [buffer, index] if is("getpointer") => self.buffer_pointer(buffer, index, None)?.into(),
            [buffer, index] if is("load.typedbuffer") => self.load_checked(call, buffer, index, None)?,
            [buffer, index, offset] if is("load.rawbuffer") => self.load_checked(call, buffer, index, Some(offset))?,
            [buffer, row] if is("load.cbufferrow") => self.load_register(call, buffer, row)?.into(),
            [buffer, index, ref offset @ .., value] if is("store.typedbuffer") || is("store.rawbuffer") => {
                let pointer = self.buffer_pointer(buffer, index, offset.first().copied())?;
                let (leaves, numbers) = (self.unit.types.leaves(value.ty)?, self.numbers(value)?);
                self.for_each_base(&pointer, &mut |this, pointer| {
                    this.store_leaves(pointer, &leaves, &numbers).map(Item::nothing)
                })?
            }
            [buffer, step] if is("updatecounter") => {
                let (buffer, step) = (self.reference(buffer)?, self.source.bits(step));
                self.for_each_base(&buffer, &mut |this, buffer| this.update_counter(buffer, step).map(Item::from))?
            }
            [buffer] if is("getdimensions.x") => {
                let buffer = self.reference(buffer)?;
                self.for_each_base(&buffer, &mut Self::length)?
            }
            _ => return Ok(None),
        }))
    }

    fn length(&mut self, buffer: &Reference<'c>) -> Result<Item<'c>> {
        let handle = self.handle(buffer)?;
        Ok(self.builder.value(Resource::Size, &[handle], self.unit.context().scalar(Scalar::U32)).into())
    }

    /// A load that gives its value, and whether that was resident.
    fn load_checked(
        &mut self,
        call: Call<'m>,
        buffer: bitcode::Value,
        index: bitcode::Value,
        offset: Option<bitcode::Value>,
    ) -> Result<Item<'c>> {
        if self.fields_used() & 0b10 != 0 {
            return Err(format!("using the second result of '{}' is not supported", call.name));
        }
        let (ty, _) = self.unit.types.part(call.result()?, 0).ok_or_else(|| malformed("a load gives no struct"))?;
        let (pointer, leaves) = (self.buffer_pointer(buffer, index, offset)?, self.unit.types.leaves(ty)?);
        let values: Values = self
            .for_each_base(&pointer, &mut |this, pointer| this.load_leaves(pointer, &leaves).map(Item::from))?
            .numbers()?;
        self.as_result(call, values)
    }
}
