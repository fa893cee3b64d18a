//! Finds what a call of `dx.op.*` is. Its row in the `dx` dialect names its arguments, and the intrinsic table says
//! which row has it as its form.

use crate::forms::Form;
use crate::function::{Call, Importer};
use crate::values::Item;
use crate::{Result, malformed};
use hlsl_dx_dialect::{Kind, Operation};
use hlsl_dxil::bitcode::{self, ValueId};
use hlsl_ir::{Effects, Value, Values};
use hlsl_language::{Intrinsic, Scalar};
use smallvec::SmallVec;

pub(crate) const PREFIX: &str = "dx.op.";

fn operation_of(opcode: u64) -> Option<Operation> {
    Operation::ALL.iter().copied().find(|operation| u64::from(operation.form().opcode) == opcode)
}

pub(crate) fn is_convergent(opcode: u64) -> bool {
    let form = operation_of(opcode).map(Operation::form);
    form.is_some_and(|form| {
        form.effects == Effects::Convergent || form.has_gradient || form.class.starts_with("barrier")
    })
}

/// A call of an operation that has a row, with the right number of arguments.
#[derive(Clone, Copy)]
pub(super) struct Invocation<'m> {
    pub operation: Operation,
    /// Without the opcode.
    pub call: Call<'m>,
}

impl Invocation<'_> {
    pub fn find(self, name: &str) -> Option<bitcode::Value> {
        let place = self.operation.form().parameters.iter().position(|parameter| parameter.name == name);
        place.map(|place| self.call.arguments[place])
    }

    #[track_caller]
    pub fn get(self, name: &str) -> bitcode::Value {
        self.find(name).expect("the operation has the parameter")
    }
}

impl<'m, 'c> Importer<'_, 'm, 'c> {
    pub fn dxil_call(&mut self, whole: Call<'m>) -> Result<Item<'c>> {
        let opcode = self.immediate(whole.argument(0)?)?;
        let call = Call { arguments: &whole.arguments[1..], ..whole };
        if let Some(item) = self.create_handle(opcode, call)? {
            return Ok(item);
        }
        // A handle that control flow has chosen gets a call for each choice.
        for &argument in
            call.arguments.iter().filter(|argument| self.unit.types.is_reference(argument.ty)).collect::<Vec<_>>()
        {
            let (reference, ValueId::Local(local)) = (self.reference(argument)?, argument.id) else { continue };
            if reference.bases.len() > 1 {
                let item = self.for_each_base(&reference, &mut |this, single| {
                    this.frame.locals[local as usize] = Some(single.clone().into());
                    this.dxil_call(whole)
                });
                self.frame.locals[local as usize] = Some(reference.into());
                return item;
            }
        }
        if let Some(item) = self.operation_without_row(opcode, call)? {
            return Ok(item);
        }
        let unsupported = || format!("the operation '{}' (opcode {opcode}) is not supported", call.name.escape_debug());
        let operation = operation_of(opcode.into()).ok_or_else(unsupported)?;
        if call.arguments.len() != operation.form().parameters.len() {
            return Err(malformed(format!("'{}' has the wrong number of arguments", call.name.escape_debug())));
        }
        let invocation = Invocation { operation, call };
        let importers = [
            Self::buffer_operation,
            Self::texture_operation,
            Self::stage_operation,
            Self::ray_operation,
            Self::computation,
        ];
        let results = importers.into_iter().find_map(|import| import(self, invocation).transpose());
        self.as_result(call, results.ok_or_else(unsupported)??)
    }

    /// Gives scalars the types that a call declares. Those that are missing are undefined.
    pub fn as_result(&mut self, call: Call<'m>, scalars: Values<'c>) -> Result<Item<'c>> {
        let leaves = call.result.map(|ty| self.unit.types.leaves(ty)).transpose()?.unwrap_or_default();
        let result = |(index, leaf): (usize, crate::types::Leaf)| match scalars.get(index) {
            Some(&value) => self.reinterpreted(value, leaf.number.scalar),
            None => self.unknown(leaf.number.scalar),
        };
        Ok(Item::Numbers(leaves.into_iter().enumerate().map(result).collect()))
    }

    /// A number as another type: converted among its kind, and else with the same bits.
    pub fn reinterpreted(&mut self, value: Value<'c>, scalar: Scalar) -> Value<'c> {
        match (value.scalar().is_float(), scalar.is_float()) {
            (true, false) => {
                let bits = self.bits_of(value);
                self.builder.cast(bits, scalar)
            }
            (false, true) => self.with_bits(value, crate::types::Number::of(scalar)),
            _ => self.builder.cast(value, scalar),
        }
    }

    pub fn immediate(&self, value: bitcode::Value) -> Result<u32> {
        let bits = self.source.bits(value).and_then(|bits| bits.try_into().ok());
        bits.ok_or_else(|| malformed("an argument that must be constant is not"))
    }

    /// An argument, unless the operation has none of this name or it is undefined.
    pub(super) fn optional(
        &mut self,
        invocation: Invocation<'m>,
        name: &str,
        scalar: Scalar,
    ) -> Result<Option<Value<'c>>> {
        invocation
            .find(name)
            .filter(|&value| !self.is_undefined(value))
            .map(|value| self.typed(value, scalar))
            .transpose()
    }

    /// A vector of the arguments with these names, in which an undefined one is zero.
    pub(super) fn gathered(&mut self, invocation: Invocation<'m>, names: &[&str], scalar: Scalar) -> Result<Value<'c>> {
        let zero = self.literal(scalar, 0);
        let component = |name: &&str| Ok(self.optional(invocation, name, scalar)?.unwrap_or(zero));
        let components: Values = names.iter().map(component).collect::<Result<_>>()?;
        if components.is_empty() {
            return Err(malformed(format!("'{}' cannot take this resource", invocation.call.name.escape_debug())));
        }
        Ok(self.builder.vector(&components))
    }

    /// An operation that stands for an intrinsic.
    fn computation(&mut self, Invocation { operation, call }: Invocation<'m>) -> Result<Option<Values<'c>>> {
        let (mut operands, mut immediates, mut overload) = (Values::new(), SmallVec::<[u8; 2]>::new(), None);
        for (parameter, &argument) in operation.form().parameters.iter().zip(call.arguments) {
            match parameter.kind {
                Kind::Immediate(_) => immediates.push(self.immediate(argument)? as u8),
                Kind::Handle | Kind::Element(_) => return Ok(None),
                kind => {
                    operands.push(self.scalar(argument)?);
                    overload =
                        overload.or(operands.last().filter(|_| kind == Kind::Overloaded).map(|&last| last.scalar()));
                }
            }
        }
        let scalar = overload.unwrap_or(Scalar::U32);
        let (intrinsic, generic) = match custom_form(operation, &immediates) {
            Some(Intrinsic::Barrier) => {
                operands.extend(immediates.iter().map(|&flags| self.builder.uint(flags.into())));
                (Intrinsic::Barrier, scalar)
            }
            Some(intrinsic @ (Intrinsic::PackClampU8 | Intrinsic::PackClampS8)) => (intrinsic, scalar.signed()),
            Some(intrinsic @ (Intrinsic::Dot2Add | Intrinsic::Dot4AddI8Packed | Intrinsic::Dot4AddU8Packed)) => {
                // DXIL takes the sum first.
                operands.rotate_left(1);
                (intrinsic, scalar)
            }
            Some(intrinsic) => (intrinsic, scalar),
            None => match self.tabled_form(operation, immediates, scalar) {
                Some(found) => found,
                None => return Ok(None),
            },
        };
        // Some rows take a `bool` only as a number.
        let generic = if intrinsic.row().signature.scalars.contains(generic) || generic.is_float() {
            generic
        } else {
            Scalar::U32
        };
        let lanes = if intrinsic == Intrinsic::Dot { operands.len() / 2 } else { 1 };
        self.apply(intrinsic, generic, lanes, &operands).map(Some)
    }

    fn tabled_form(
        &self,
        operation: Operation,
        mut immediates: SmallVec<[u8; 2]>,
        scalar: Scalar,
    ) -> Option<(Intrinsic, Scalar)> {
        const GROUP_RESOURCES: u8 = 4;
        const DEVICE_RESOURCES: u8 = 2;
        const SYNC: u8 = 1;
        const GROUPSHARED: u8 = 8;

        let find =
            |immediates: &[u8], scalar| self.unit.forms.get(Form::Operation(operation, immediates.into()), scalar);
        if let (Operation::Barrier, [mode]) = (operation, &mut immediates[..]) {
            // HLSL has no weaker barriers than these.
            *mode = if *mode & GROUP_RESOURCES != 0 { *mode & !GROUP_RESOURCES | DEVICE_RESOURCES } else { *mode };
            *mode |= if *mode == SYNC { GROUPSHARED } else { 0 };
        }
        // The last of two immediates is a sign, which means nothing to floats or to bits.
        let signless =
            || Some(&immediates[..]).filter(|both| both.len() == 2).and_then(|both| find(&[both[0], 0], scalar));
        let widened = || {
            find(&immediates, if scalar.is_float() { Scalar::F32 } else { Scalar::U32 })
                .map(|(intrinsic, _)| (intrinsic, scalar))
        };
        find(&immediates, scalar).or_else(signless).or_else(widened)
    }
}

/// The rows for which the lowering to `dx` has code, in place of a form in the table.
fn custom_form(operation: Operation, immediates: &[u8]) -> Option<Intrinsic> {
    use Intrinsic::*;
    Some(match (operation, immediates) {
        (Operation::SplitDouble, _) => SplitDouble,
        (Operation::Dot2 | Operation::Dot3 | Operation::Dot4, _) => Dot,
        (Operation::Dot2AddHalf, _) => Dot2Add,
        (Operation::Dot4AddI8Packed, _) => Dot4AddI8Packed,
        (Operation::Dot4AddU8Packed, _) => Dot4AddU8Packed,
        (Operation::Unpack4x8, [0]) => UnpackU8U32,
        (Operation::Unpack4x8, [1]) => UnpackS8S32,
        (Operation::Pack4x8, [0]) => PackU8,
        (Operation::Pack4x8, [1]) => PackClampU8,
        (Operation::Pack4x8, [2]) => PackClampS8,
        (Operation::WaveActiveBallot, _) => WaveActiveBallot,
        (Operation::WaveMatch, _) => WaveMatch,
        (Operation::QuadVote, [0]) => QuadAny,
        (Operation::QuadVote, [1]) => QuadAll,
        (Operation::BarrierByMemoryType, _) => Barrier,
        (Operation::CheckAccessFullyMapped, _) => CheckAccessFullyMapped,
        (Operation::RenderTargetGetSamplePosition, _) => GetRenderTargetSamplePosition,
        (Operation::Discard, _) => DiscardIf,
        (Operation::IsHelperLane, _) => IsHelperLane,
        _ => return None,
    })
}
