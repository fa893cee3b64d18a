//! Reading the stage's inputs and writing its outputs.

use super::Lowering;
use super::attributes::Reading;
use super::build::{constant_bits, pointee};
use super::semantics::Slot;
use super::types::is_single_row;
use hlsl_dialect::{COUNT, SYMBOL};
use hlsl_ir::property::TYPE;
use hlsl_ir::{Op, Result, Type, Value, Values};
use hlsl_language::{Scalar, Stage};
use hlsl_spirv_dialect::{Core, INDICES};
use spirv::BuiltIn;

impl<'c> Lowering<'c, '_> {
    /// Gives a value the type `ty`, scalar by scalar if the shapes differ.
    fn reshape(&mut self, value: Value<'c>, ty: Type<'c>) -> Value<'c> {
        if let (Some(_), Some(lanes)) = (value.ty().lanes(), ty.lanes()) {
            let resized = self.resize(value, lanes);
            return self.convert(resized, ty.expect_scalar());
        }
        if value.ty() == ty {
            return value;
        }
        let scalars = self.flatten(value);
        self.assemble(ty, &mut &scalars[..])
    }

    /// The index of the vertex or primitive, if the variable has several. A hull shader writes its own.
    fn vertex(&mut self, op: Op<'c>, variable: Op<'c>) -> Result<Values<'c>> {
        let own =
            |this: &mut Self| variable.has(COUNT).then(|| this.built_in_value(BuiltIn::InvocationId, Scalar::U32));
        Ok(self.optional(op, "vertex")?.or_else(|| own(self)).into_iter().collect())
    }

    /// `sum + index * scale`.
    fn advance(&mut self, sum: Value<'c>, index: Value<'c>, scale: u32) -> Value<'c> {
        let step = match constant_bits(index) {
            Some(bits) => self.uint((bits[0] as u32).wrapping_mul(scale)),
            None if scale == 1 => index,
            None => {
                let scale = self.uint(scale);
                self.binary(Core::IMul, index, scale)
            }
        };
        match [sum, step].map(constant_bits) {
            [Some(&[x]), Some(&[y])] => self.uint((x + y) as u32),
            [Some([0]), _] => step,
            [_, Some([0])] => sum,
            _ => self.binary(Core::IAdd, sum, step),
        }
    }

    /// Pointers to the scalars that `op` accesses, if the variable lies in a flat array.
    fn run_pointers(&mut self, op: Op<'c>, variable: Op<'c>) -> Result<Option<Values<'c>>> {
        let mut ty = variable.get(TYPE);
        let (outer, mut first) = match self.interface.slots[&variable] {
            Slot::Run { start, .. } => (self.vertex(op, variable)?, self.uint(start)),
            Slot::BuiltIn(BuiltIn::PrimitiveIndicesNV) => {
                let (zero, primitive) = (self.uint(0), self.vertex(op, variable)?[0]);
                (Values::new(), self.advance(zero, primitive, ty.scalar_count() as u32))
            }
            _ => return Ok(None),
        };
        for index in self.values(&op.rest())? {
            ty = ty.element().expect("the path is verified");
            first = self.advance(first, index, ty.scalar_count() as u32);
        }
        let array = self.stage_variable(variable)?;
        let pointer = |offset| {
            let offset = self.uint(offset);
            let index = self.advance(first, offset, 1);
            self.chain(array, &[&outer[..], &[index]].concat())
        };
        Ok(Some((0..ty.scalar_count() as u32).map(pointer).collect()))
    }

    /// A pointer to what `op` accesses of any other variable.
    fn stage_pointer(&mut self, op: Op<'c>, variable: Op<'c>) -> Result<Value<'c>> {
        let (mut indices, mut ty) = (self.vertex(op, variable)?, variable.get(TYPE));
        for index in self.values(&op.rest())? {
            indices.extend((!is_single_row(ty)).then_some(index));
            ty = ty.element().expect("the path is verified");
        }
        let pointer = self.stage_variable(variable)?;
        Ok(self.chain(pointer, &indices))
    }

    pub fn load_input(&mut self, op: Op<'c>, reading: Reading<'c>) -> Result<Value<'c>> {
        let (variable, ty) = (self.symbols[op.get(SYMBOL)], self.result_type(op)?);
        let slot = self.interface.slots[&variable];
        if !matches!(reading, Reading::Plain) && !matches!(slot, Slot::Location { .. }) {
            return Err(self.error("Vulkan cannot evaluate a system value elsewhere"));
        }
        if slot == Slot::BuiltIn(BuiltIn::PointSize) && self.stage() == Stage::Pixel {
            return Err(self.error("Vulkan does not let a pixel shader read 'PointSize'"));
        }
        if let Some(pointers) = self.run_pointers(op, variable)? {
            let scalars: Values = pointers.into_iter().map(|pointer| self.load(pointer)).collect();
            return Ok(self.assemble(ty, &mut &scalars[..]));
        }
        let value = if slot == Slot::BuiltIn(BuiltIn::HelperInvocation) {
            self.is_helper_lane()
        } else {
            let pointer = self.stage_pointer(op, variable)?;
            let value = self.read_attribute(variable, pointer, reading);
            self.input_as_in_direct3d(slot, value)
        };
        Ok(self.reshape(value, ty))
    }

    pub fn store_output(&mut self, op: Op<'c>) -> Result {
        let (variable, value) = (self.symbols[op.get(SYMBOL)], self.operand(op, 0)?);
        if let Some(pointers) = self.run_pointers(op, variable)? {
            for (pointer, scalar) in pointers.into_iter().zip(self.flatten(value)) {
                let scalar = self.convert_to(scalar, pointee(pointer));
                self.store(pointer, scalar);
            }
            return Ok(());
        }
        let pointer = self.stage_pointer(op, variable)?;
        let mut value = self.reshape(value, pointee(pointer));
        let is_position = self.interface.slots[&variable] == Slot::BuiltIn(BuiltIn::Position);
        if is_position && self.options.vulkan.invert_y && self.stage() != Stage::Hull {
            let component = self.values(&op.rest())?.pop();
            value = self.invert_y(value, component);
        }
        self.store(pointer, value);
        Ok(())
    }

    fn replace_component(&mut self, vector: Value<'c>, lane: u64, component: Value<'c>) -> Value<'c> {
        self.create(Core::CompositeInsert, &[component, vector], Some(vector.ty())).with(INDICES, &[lane]).value()
    }

    /// `value` is a position, or else its `component`.
    fn invert_y(&mut self, value: Value<'c>, component: Option<Value<'c>>) -> Value<'c> {
        let y = self.extract(value, 1);
        let negated = self.emit(Core::FNegate, &[y], y.ty());
        let Some(component) = component else { return self.replace_component(value, 1, negated) };
        let one = self.uint(1);
        let is_y = self.emit(Core::IEqual, &[component, one], self.context.scalar(Scalar::Bool));
        self.emit(Core::Select, &[is_y, negated, value], value.ty())
    }

    /// Hides where Vulkan's built-ins differ from Direct3D's system values, as far as the flags ask.
    fn input_as_in_direct3d(&mut self, slot: Slot, value: Value<'c>) -> Value<'c> {
        let (Slot::BuiltIn(built_in), vulkan) = (slot, &self.options.vulkan) else { return value };
        let base = match built_in {
            BuiltIn::InstanceIndex if vulkan.subtract_base_instance => BuiltIn::BaseInstance,
            BuiltIn::VertexIndex if vulkan.subtract_base_vertex => BuiltIn::BaseVertex,
            BuiltIn::FragCoord if vulkan.dx_position_w => {
                let w = self.extract(value, 3);
                let one = self.filled(w.ty(), 1.0);
                let inverse = self.binary(Core::FDiv, one, w);
                return self.replace_component(value, 3, inverse);
            }
            // As in DXC, the third weight is what the others leave, so that the three sum to one.
            BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR => {
                let [x, y] = [0, 1].map(|lane| self.extract(value, lane));
                let (one, sum) = (self.filled(x.ty(), 1.0), self.binary(Core::FAdd, x, y));
                let rest = self.binary(Core::FSub, one, sum);
                return self.replace_component(value, 2, rest);
            }
            _ => return value,
        };
        let base = self.built_in_value(base, Scalar::U32);
        self.binary(Core::ISub, value, base)
    }
}
