//! The operations that have no row in the `dx` dialect: those that take pointers, and those that this compiler never
//! writes. Most of the latter come from DXBC.

use crate::function::{Call, Importer};
use crate::reference::Offset;
use crate::types::Number;
use crate::values::Item;
use crate::{Result, malformed};
use hlsl_dialect::{Hlsl, Ray};
use hlsl_dxil::bitcode::{self, TypeId};
use hlsl_ir::{OpKind, Value, Values};
use hlsl_language::Intrinsic::{self, *};
use hlsl_language::Scalar::{self, F32, I32, I64, U32, U64};
use smallvec::smallvec;

const IS_NORMAL: u32 = 11;
const SIGNED_MULTIPLY: u32 = 41;
const UNSIGNED_MULTIPLY: u32 = 42;
const UNSIGNED_DIVIDE: u32 = 43;
const ADD_WITH_CARRY: u32 = 44;
const SUBTRACT_WITH_BORROW: u32 = 45;
const SIGNED_FIELD: u32 = 51;
const UNSIGNED_FIELD: u32 = 52;
const INSERT_FIELD: u32 = 53;
const CBUFFER_LOAD: u32 = 58;
const EMIT_THEN_CUT_STREAM: u32 = 99;
const FIRST_BITCAST: u32 = 124;
const LAST_BITCAST: u32 = 129;
const DOUBLE_TO_FLOAT: u32 = 132;
const DOUBLE_TO_SIGNED: u32 = 133;
const DOUBLE_TO_UNSIGNED: u32 = 134;
const TRACE_RAY: u32 = 157;
const REPORT_HIT: u32 = 158;
const CALL_SHADER: u32 = 159;
const GET_MESH_PAYLOAD: u32 = 170;
const DISPATCH_MESH: u32 = 173;
const BARRIER_BY_MEMORY_HANDLE: u32 = 245;

/// The `MEMORY_TYPE_FLAG` of all writable resources.
const UAV_MEMORY: u32 = 1;

impl<'m, 'c> Importer<'_, 'm, 'c> {
    pub(super) fn operation_without_row(&mut self, opcode: u32, call: Call<'m>) -> Result<Option<Item<'c>>> {
        let scalars = match (opcode, call.arguments) {
            (GET_MESH_PAYLOAD, []) => {
                let ty = self.payload_type(call.result()?)?;
                let payload = self
                    .interface
                    .payload
                    .map_or_else(|| self.unit.declare_payload(self.interface.entry_point, Some(ty), 0), Ok)?;
                self.interface.payload = Some(payload);
                return Ok(Some(self.add_object(payload).into()));
            }
            (DISPATCH_MESH, &[x, y, z, payload]) => {
                let (pointer, ty) = (self.reference(payload)?, self.payload_type(payload.ty)?);
                let operands = [self.word(x)?, self.word(y)?, self.word(z)?, self.payload(&pointer, ty)?];
                self.builder.create(Hlsl::DispatchMesh, &operands, &[]).results()
            }
            (TRACE_RAY, arguments) => self.pass_payload(Ray::Trace, arguments)?,
            (REPORT_HIT, arguments) => self.pass_payload(Ray::ReportHit, arguments)?,
            (CALL_SHADER, arguments) => self.pass_payload(Ray::CallShader, arguments)?,
            (CBUFFER_LOAD, &[buffer, offset, _]) => {
                let (mut pointer, offset) = (self.reference(buffer)?, self.word(offset)?);
                pointer.offset = self.advance(Offset::ZERO, offset, 1);
                self.load_leaves(&pointer, &self.unit.types.leaves(call.result()?)?)?
            }
            (EMIT_THEN_CUT_STREAM, &[stream]) => {
                let stream = [self.word(stream)?];
                self.builder.create(Hlsl::EmitVertex, &stream, &[]);
                self.builder.create(Hlsl::RestartStrip, &stream, &[]).results()
            }
            (BARRIER_BY_MEMORY_HANDLE, &[_, semantics]) => {
                let flags = [self.builder.uint(UAV_MEMORY), self.word(semantics)?];
                self.apply(Barrier, U32, 1, &flags)?
            }
            (IS_NORMAL | SIGNED_MULTIPLY..=SUBTRACT_WITH_BORROW | SIGNED_FIELD..=INSERT_FIELD, _)
            | (FIRST_BITCAST..=LAST_BITCAST | DOUBLE_TO_FLOAT..=DOUBLE_TO_UNSIGNED, _) => {
                let operands = self.concatenated(call.arguments)?;
                self.legacy_arithmetic(opcode, &operands)?
            }
            _ => return Ok(None),
        };
        self.as_result(call, scalars).map(Some)
    }

    fn payload_type(&self, pointer: TypeId) -> Result<TypeId> {
        self.pointee(pointer).ok_or_else(|| malformed("a payload is not given by a pointer"))
    }

    /// An operation of ray tracing whose last argument points to a payload, or to the attributes of a hit.
    fn pass_payload(&mut self, kind: Ray, arguments: &[bitcode::Value]) -> Result<Values<'c>> {
        let (&pointer, mut others) = arguments.split_last().ok_or_else(|| malformed("a payload is missing"))?;
        let mut operands = Values::new();
        for &name in kind.info().operands.iter().filter(|&&name| !matches!(name, "payload" | "attributes")) {
            let given = others.split_off(..if matches!(name, "origin" | "direction") { 3 } else { 1 });
            let given = given.ok_or_else(|| malformed(format!("'{name}' is missing")))?;
            operands.push(match name {
                "scene" => self.reference(given[0]).and_then(|scene| self.handle(&scene))?,
                _ => {
                    let components: Values =
                        given.iter().map(|&component| self.scalar(component)).collect::<Result<_>>()?;
                    self.builder.vector(&components)
                }
            });
        }
        let (memory, ty) = (self.reference(pointer)?, self.payload_type(pointer.ty)?);
        let payload = self.load_value(&memory, ty)?;
        operands.push(payload);
        if kind == Ray::ReportHit {
            return Ok(self.builder.create(kind, &operands, &[self.unit.context().scalar(Scalar::Bool)]).results());
        }
        let payload = self.builder.value(kind, &operands, payload.ty());
        self.store_value(&memory, ty, payload).map(|()| Values::new())
    }

    fn legacy_arithmetic(&mut self, opcode: u32, operands: &[Value<'c>]) -> Result<Values<'c>> {
        let scalar = operands.first().map_or(U32, |&first| first.scalar());
        Ok(match (opcode, operands) {
            (IS_NORMAL, &[x]) => smallvec![self.is_normal(x)?],
            (SIGNED_MULTIPLY | UNSIGNED_MULTIPLY, &[x, y]) => {
                let (narrow, wide) = if opcode == SIGNED_MULTIPLY { (I32, I64) } else { (U32, U64) };
                let factors = [self.retyped(x, narrow)?, self.retyped(y, narrow)?];
                let product = self.compute(Mul, wide, &factors)?;
                self.split(product, Number::WORD, 2).into_iter().rev().collect()
            }
            (UNSIGNED_DIVIDE, &[_, divisor]) => {
                let (is_zero, ones) = (self.with_constant(Eq, divisor, 0), self.literal(scalar, !0));
                let divide = |intrinsic| {
                    let result = self.compute(intrinsic, scalar, operands)?;
                    self.compute(Select, scalar, &[is_zero, ones, result])
                };
                [Div, Rem].into_iter().map(divide).collect::<Result<_>>()?
            }
            (ADD_WITH_CARRY, &[x, _]) => {
                let sum = self.compute(Add, scalar, operands)?;
                smallvec![sum, self.compute(Lt, scalar, &[sum, x])?]
            }
            (SUBTRACT_WITH_BORROW, [_, _]) => {
                smallvec![self.compute(Sub, scalar, operands)?, self.compute(Lt, scalar, operands)?]
            }
            (SIGNED_FIELD | UNSIGNED_FIELD, &[width, offset, value]) if scalar.is_integer() => {
                let generic = if opcode == SIGNED_FIELD { scalar.signed() } else { scalar };
                smallvec![self.extract_field(generic, width, offset, value)?]
            }
            (INSERT_FIELD, &[width, offset, value, into]) if scalar.is_integer() => {
                let (mask, raised) = (self.field_mask(width)?, self.compute(Shl, scalar, &[value, offset])?);
                let mask = self.compute(Shl, scalar, &[mask, offset])?;
                let changes = self.compute(Xor, scalar, &[raised, into])?;
                let changes = self.compute(And, scalar, &[changes, mask])?;
                smallvec![self.compute(Xor, scalar, &[changes, into])?]
            }
            // The type of the result says the rest.
            (FIRST_BITCAST..=LAST_BITCAST | DOUBLE_TO_FLOAT, &[x]) => smallvec![x],
            (DOUBLE_TO_SIGNED, &[x]) => smallvec![self.builder.cast(x, I32)],
            (DOUBLE_TO_UNSIGNED, &[x]) => smallvec![self.builder.cast(x, U32)],
            _ => return Err(malformed(format!("operation {opcode} cannot take its arguments"))),
        })
    }

    fn is_normal(&mut self, x: Value<'c>) -> Result<Value<'c>> {
        let scalar = x.scalar();
        let least = if scalar == F32 { f32::MIN_POSITIVE.to_bits().into() } else { 0x0400 };
        let magnitude = self.compute(Abs, scalar, &[x])?;
        let tests = [self.with_constant(Ge, magnitude, least), self.compute(Intrinsic::IsFinite, scalar, &[x])?];
        self.compute(And, Scalar::Bool, &tests)
    }

    /// Ones in so many of the lowest bits. Like a shift, it heeds only the low bits of the count.
    fn field_mask(&mut self, width: Value<'c>) -> Result<Value<'c>> {
        let (scalar, one) = (width.scalar(), self.literal(width.scalar(), 1));
        let above = self.compute(Shl, scalar, &[one, width])?;
        Ok(self.with_constant(Sub, above, 1))
    }

    fn extract_field(
        &mut self,
        generic: Scalar,
        width: Value<'c>,
        offset: Value<'c>,
        value: Value<'c>,
    ) -> Result<Value<'c>> {
        let scalar = generic.unsigned();
        let (lowered, mask) = (self.compute(Shr, generic, &[value, offset])?, self.field_mask(width)?);
        let field = self.compute(And, scalar, &[lowered, mask])?;
        if generic == scalar {
            return Ok(field);
        }
        let spare = self.compute(Neg, scalar, &[width])?;
        let raised = self.compute(Shl, scalar, &[field, spare])?;
        self.compute(Shr, generic, &[raised, spare])
    }
}
