//! Instructions. Export holds them to the grammar; their types and their stages are checked here.

use crate::lower::Lowering;
use crate::lower::bindings::Role;
use crate::lower::build::{constant_bits, pointee};
use hlsl_ir::inline_spirv::{Field, INSTRUCTION_SET, OPCODE, TypeOperand};
use hlsl_ir::{Builder, Op, OpInfo, OpKind, Rest, Result, Type, Types, Value};
use hlsl_language::ray::{CALLING, TRACING};
use hlsl_language::{Keyword, Scalar, Stage};
use hlsl_resource_dialect::Handle;
use hlsl_spirv_dialect::{ALIGNED, Core, Glsl, INDICES, Spirv, SpirvType, Storage, pointee_of};
use spirv::{GlslStd450Op, MemoryAccess, Op as Code, Scope};

/// An instruction with a row whose rules about types hold for this one too.
fn alike(code: Code) -> Code {
    use Code::*;
    match code {
        FMod => FRem,
        SMod => SRem,
        QuantizeToF16 => FNegate,
        FwidthFine | FwidthCoarse => Fwidth,
        FOrdNotEqual | FUnordEqual | FUnordLessThan | FUnordLessThanEqual | FUnordGreaterThan => FOrdEqual,
        FUnordGreaterThanEqual => FOrdEqual,
        InBoundsAccessChain => AccessChain,
        AtomicISub => AtomicIAdd,
        GroupNonUniformBroadcast | GroupNonUniformShuffleXor | GroupNonUniformShuffleUp => GroupNonUniformShuffle,
        GroupNonUniformShuffleDown => GroupNonUniformShuffle,
        _ => code,
    }
}

/// The name of an instruction in the grammar, and the row of the dialect that can check it.
fn row_of(op: Op<'_>) -> Option<(String, &'static OpInfo)> {
    match op.try_get(INSTRUCTION_SET) {
        None => {
            let code = Code::from_u32(op.get(OPCODE))?;
            Some((format!("Op{code:?}"), Core::of_opcode(alike(code))?.info()))
        }
        Some("GLSL.std.450") => {
            let code = GlslStd450Op::from_u32(op.get(OPCODE))?;
            Some((format!("{code:?}"), Glsl::of_opcode(code)?.info()))
        }
        Some(_) => None,
    }
}

/// A new type as the dialect would spell it. `None` if it holds an inline type that the dialect lacks.
fn plain_type(ty: Type<'_>) -> Option<Type<'_>> {
    use TypeOperand::{Type as Of, Word};
    let inline = match SpirvType::of(ty)? {
        SpirvType::Inline(inline) => inline,
        SpirvType::Pointer { storage, pointee } => return Some(storage.pointer(plain_type(pointee)?)),
        SpirvType::Array { element, .. } => return (plain_type(element)? == element).then_some(ty),
        SpirvType::Struct { members, .. } => {
            return members.iter().all(|member| plain_type(member.ty) == Some(member.ty)).then_some(ty);
        }
        _ => return Some(ty),
    };
    let scalar = |bits, is_float, is_signed| {
        let fits = |it: &Scalar| (it.bits(), it.is_float(), it.is_signed_integer()) == (bits, is_float, is_signed);
        Scalar::ALL.iter().copied().find(fits).map(SpirvType::Scalar)
    };
    let view = match (Code::from_u32(inline.opcode)?, &inline.operands[..]) {
        (Code::TypeBool, []) => SpirvType::Scalar(Scalar::Bool),
        (Code::TypeInt, &[Word(bits @ 16..), Word(signedness)]) => scalar(bits, false, signedness == 1)?,
        (Code::TypeFloat, &[Word(bits)]) => scalar(bits, true, false)?,
        (Code::TypeVector, &[Of(part), Word(length @ 2..=4)]) => {
            SpirvType::Vector { scalar: plain_type(part)?.as_scalar()?, length }
        }
        (Code::TypePointer, &[Word(class), Of(pointee)]) => {
            SpirvType::Pointer { storage: Storage::of_number(class)?, pointee: plain_type(pointee)? }
        }
        (Code::TypeSampler, []) => SpirvType::Sampler,
        (Code::TypeRayQueryKHR, []) => SpirvType::RayQuery,
        (Code::TypeAccelerationStructureKHR, []) => SpirvType::AccelerationStructure,
        _ => return None,
    };
    Some(view.ty(ty.context()))
}

/// Runs a row's verifier on an operation of that row that stands in for a new inline one.
fn check_types<'c>(op: Op<'c>, fields: &[Field<'c>]) -> Result {
    let Some((name, row)) = row_of(op) else { return Ok(()) };
    let mut operands = op.operands();
    // Export refuses an instruction with too few operands, or with the wrong number of results.
    if operands.len() < row.operands.len() || op.result_count() != row.results.0 {
        return Ok(());
    }
    if row.rest == Rest::None {
        operands.truncate(row.operands.len());
    }
    let types = operands.iter().copied().chain(op.results()).map(|value| plain_type(value.ty()));
    let Some(types) = types.collect::<Option<Types>>() else { return Ok(()) };
    if Core::of(row) == Some(Core::Bitcast) && types.iter().any(|&ty| pointee_of(ty).is_some()) {
        return Ok(());
    }
    let (builder, mut substitutes) = (Builder::before(op), Vec::new());
    for (operand, &ty) in operands.iter_mut().zip(&types).filter(|(operand, ty)| operand.ty() != **ty) {
        let substitute = builder.create(Spirv::Undef, &[], &[ty]);
        substitutes.push(substitute);
        *operand = substitute.value();
    }
    let stand_in = builder.create(row, &operands, &types[operands.len()..]);
    let literal = |field: &Field<'c>| if let &Field::Word(word) = field { Some(word) } else { None };
    match &fields.iter().filter_map(literal).collect::<Vec<_>>()[..] {
        literals if stand_in.accepts(INDICES) => {
            stand_in.set(INDICES, &literals.iter().map(|&index| index.into()).collect::<Vec<_>>());
        }
        &[mask, bytes, ..] if stand_in.accepts(ALIGNED) && mask & MemoryAccess::ALIGNED.bits() != 0 => {
            stand_in.set(ALIGNED, bytes);
        }
        _ => {}
    }
    let verdict = (row.verify)(stand_in);
    [stand_in].into_iter().chain(substitutes).for_each(Op::erase);
    verdict.map_err(|complaint| op.error(format!("'{name}' {complaint}")))
}

impl<'c> Lowering<'c, '_> {
    pub fn inline_instruction(&mut self, old: Op<'c>) -> Result<Option<Value<'c>>> {
        let fields = Field::all(old).into_iter().map(|field| self.inline_field(field)).collect::<Result<Vec<_>>>()?;
        let ty = (old.result_count() == 1).then(|| self.result_type(old)).transpose()?;
        let op = self.create(Spirv::Inline, &[], ty).with_properties_of(old);
        Field::set_all(op, &fields);
        check_types(op, &fields)?;
        match Code::from_u32(op.get(OPCODE)).filter(|_| !op.has(INSTRUCTION_SET)) {
            Some(Code::Select) => self.check_select(op)?,
            Some(Code::ExecutionMode | Code::ExecutionModeId) => self.add_inline_mode(op, &fields)?,
            Some(code) => self.check_stage(op, code)?,
            None => {}
        }
        Ok(op.results().pop())
    }

    fn inline_field(&mut self, field: Field<'c>) -> Result<Field<'c>> {
        let (Field::Value(old) | Field::Reference(old)) = field else { return Ok(field) };
        Ok(match (Handle::of(old.ty()), field) {
            (Some(_), _) => {
                let variable = self.descriptor(old, Role::Resource)?;
                // A buffer has no value but its variable.
                let is_buffer = matches!(SpirvType::of(pointee(variable)), Some(SpirvType::Struct { .. }));
                match field {
                    Field::Value(_) if !is_buffer => Field::Value(self.load_descriptor(old)?),
                    _ => Field::Reference(variable),
                }
            }
            (None, Field::Value(_)) => Field::Value(self.value(old)?),
            (None, _) => Field::Reference(self.pointer(old)?),
        })
    }

    fn check_select(&self, op: Op<'c>) -> Result {
        let lanes = op.results().pop().map(Value::ty).filter(|ty| !ty.is_inline_spirv()).map(Type::lanes);
        let is_whole = lanes.is_some_and(|lanes| op.each_operand().any(|operand| operand.ty().lanes() != lanes));
        if is_whole && self.options.vulkan.environment.spirv_minor_version() < 4 {
            return Err(self.error("before SPIR-V 1.4, 'OpSelect' needs a condition for each component"));
        }
        Ok(())
    }

    fn check_stage(&mut self, op: Op<'c>, code: Code) -> Result {
        use Code::*;
        let stages: &[Stage] = match alike(code) {
            DPdx | DPdy | Fwidth | DPdxFine | DPdyFine | DPdxCoarse | DPdyCoarse | ImageQueryLod => {
                return self.use_derivatives();
            }
            _ if format!("{code:?}").ends_with("ImplicitLod") => return self.use_derivatives(),
            ControlBarrier if op.each_operand().next().and_then(constant_bits) == Some(&[Scope::Workgroup as u64]) => {
                return self.require_group("this barrier", true);
            }
            DemoteToHelperInvocation | IsHelperInvocationEXT => &[Stage::Pixel],
            BeginInvocationInterlockEXT | EndInvocationInterlockEXT => {
                self.is_interlocked = true;
                &[Stage::Pixel]
            }
            EmitVertex | EndPrimitive | EmitStreamVertex | EndStreamPrimitive => &[Stage::Geometry],
            SetMeshOutputsEXT => &[Stage::Mesh],
            TraceRayKHR | TraceNV => TRACING,
            ExecuteCallableKHR | ExecuteCallableNV => CALLING,
            ReportIntersectionKHR => &[Stage::Intersection],
            IgnoreIntersectionNV | TerminateRayNV => &[Stage::AnyHit],
            _ => return Ok(()),
        };
        self.require_stage(stages, &format!("Op{code:?}"))
    }
}
