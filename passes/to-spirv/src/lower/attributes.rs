//! `EvaluateAttribute…` and `GetAttributeAtVertex`.
//!
//! HLSL applies these to a value, and SPIR-V to an input variable. So the operations that lead from the inputs to the
//! value are lowered once more, with the inputs read in the other way.

use super::Lowering;
use super::build::pointee;
use super::semantics::{Slot, decoration_of};
use hlsl_dialect::{DIRECTION, Direction, Hlsl, IntrinsicOp, SYMBOL, decoration};
use hlsl_ir::{Op, Result, Value, Values};
use hlsl_language::{Intrinsic, Scalar};
use hlsl_spirv_dialect::{Core, Glsl, part_of};

/// How to read an input.
#[derive(Clone, Copy)]
pub(super) enum Reading<'c> {
    Plain,
    Interpolated(Glsl, Option<Value<'c>>),
    AtVertex(Value<'c>),
}

/// The operands from which an operation takes its components, if it does no more than move or convert them.
fn sources(op: Op<'_>) -> Option<Values<'_>> {
    match op.kind()? {
        Hlsl::Index => Some(Values::from_slice(&[op.operand(0)])),
        Hlsl::Extract | Hlsl::Insert | Hlsl::Construct | Hlsl::Shuffle | Hlsl::Splat | Hlsl::Cast => {
            Some(op.operands())
        }
        _ => None,
    }
}

fn is_flat(input: Op<'_>) -> bool {
    decoration_of(input, decoration::NO_INTERPOLATION).is_some()
}

impl<'c> Lowering<'c, '_> {
    /// As in DXC, one call of `GetAttributeAtVertex` makes every flat input an array of its three vertices.
    pub fn find_per_vertex_inputs(&mut self, function: Op<'c>) {
        let mut is_called = false;
        function.walk(&mut |op| is_called |= op.is(IntrinsicOp(Intrinsic::GetAttributeAtVertex)));
        let located =
            self.interface.slots.iter().filter(|(_, slot)| is_called && matches!(slot, Slot::Location { .. }));
        let inputs =
            located.map(|(&variable, _)| variable).filter(|variable| variable.get(DIRECTION) == Direction::Input);
        self.interface.per_vertex = inputs.filter(|&input| is_flat(input)).collect();
    }

    pub fn evaluate_attribute(
        &mut self,
        op: Op<'c>,
        intrinsic: Intrinsic,
        place: Option<Value<'c>>,
    ) -> Result<Value<'c>> {
        let reading = match (intrinsic, place) {
            (Intrinsic::GetAttributeAtVertex, Some(vertex)) => Reading::AtVertex(vertex),
            (Intrinsic::EvaluateAttributeSnapped, Some(offset)) => {
                let offset = self.convert(offset, Scalar::F32);
                let step = self.filled(offset.ty(), 1.0 / 16.0);
                Reading::Interpolated(Glsl::InterpolateAtOffset, Some(self.binary(Core::FMul, offset, step)))
            }
            (_, Some(_)) => Reading::Interpolated(Glsl::InterpolateAtSample, place),
            (_, None) => Reading::Interpolated(Glsl::InterpolateAtCentroid, None),
        };
        self.read_again(op.operand(0), reading)
    }

    fn read_again(&mut self, old: Value<'c>, reading: Reading<'c>) -> Result<Value<'c>> {
        let refuse =
            |this: &Self| this.error("this intrinsic needs an input of the shader, and not a value computed from one");
        let op = old.definition().ok_or_else(|| refuse(self))?;
        match op.kind() {
            Some(Hlsl::LoadInput)
                if matches!(reading, Reading::AtVertex(_)) && !is_flat(self.symbols[op.get(SYMBOL)]) =>
            {
                return Err(self.error("'GetAttributeAtVertex' needs an input that is 'nointerpolation'"));
            }
            Some(Hlsl::LoadInput) => return self.load_input(op, reading),
            Some(Hlsl::Constant | Hlsl::Undefined) => return self.value(old),
            Some(Hlsl::Precise) => return self.read_again(op.operand(0), reading),
            _ => {}
        }
        let sources = sources(op).ok_or_else(|| refuse(self))?;
        let plain = self.values(&sources)?;
        let again: Values = sources.iter().map(|&source| self.read_again(source, reading)).collect::<Result<_>>()?;
        self.values.extend(sources.iter().copied().zip(again));
        let result = self.composite(op);
        self.values.extend(sources.into_iter().zip(plain));
        result
    }

    /// Reads all of an input.
    pub fn read_attribute(&mut self, variable: Op<'c>, pointer: Value<'c>, reading: Reading<'c>) -> Value<'c> {
        let pointer = match reading {
            Reading::AtVertex(vertex) => self.chain(pointer, &[vertex]),
            // The first is the provoking vertex.
            _ if self.interface.per_vertex.contains(&variable) => {
                let first = self.uint(0);
                self.chain(pointer, &[first])
            }
            Reading::Interpolated(instruction, place) if !is_flat(variable) => {
                return self.interpolate(pointer, instruction, place);
            }
            _ => pointer,
        };
        self.load(pointer)
    }

    fn interpolate(&mut self, pointer: Value<'c>, instruction: Glsl, place: Option<Value<'c>>) -> Value<'c> {
        let ty = pointee(pointer);
        match ty.scalar() {
            Some(Scalar::F32) => self.emit(instruction, &[&[pointer], place.as_slice()].concat(), ty),
            Some(_) => self.load(pointer),
            None => {
                let indices: Values =
                    (0..).take_while(|&index| part_of(ty, index).is_some()).map(|index| self.uint(index)).collect();
                let pointers: Values = indices.into_iter().map(|index| self.chain(pointer, &[index])).collect();
                let parts: Values =
                    pointers.into_iter().map(|part| self.interpolate(part, instruction, place)).collect();
                self.construct(ty, &parts)
            }
        }
    }
}
