//! Constants, composites and conversions.

use super::build::constant_bits;
use super::memory::Global;
use super::types::is_single_row;
use super::{Lowering, unexpected};
use hlsl_dialect::{Hlsl, LANES, PART, scalars_of};
use hlsl_ir::{Op, Result, Type, Value, Values};
use hlsl_language::Constant;
use hlsl_spirv_dialect::{Core, INDICES, INITIAL, RELAXED_PRECISION, Spirv, Storage, part_of};
use std::borrow::Cow;

impl<'c> Lowering<'c, '_> {
    /// The bits of a constant of an old type, with minimum precision widened.
    pub fn literal_bits<'b>(&self, ty: Type<'c>, bits: &'b [u64]) -> Cow<'b, [u64]> {
        if !ty.contains(&|part| self.types.is_relaxed(part)) {
            return bits.into();
        }
        let widen = |(scalar, &bits)| Constant::from_bits(scalar, bits).cast(self.types.scalar(scalar)).bits();
        scalars_of(ty).into_iter().zip(bits).map(widen).collect()
    }

    pub fn literal(&mut self, ty: Type<'c>, bits: &[u64]) -> Result<Value<'c>> {
        Ok(self.constant(self.ty(ty)?, &self.literal_bits(ty, bits)))
    }

    /// Marks the instruction that gave the result of `op`, if that has minimum precision.
    pub fn keep_precision(&self, op: Op<'c>, result: Value<'c>) {
        let made = self.latest.filter(|&made| result.definition() == Some(made) && made.accepts(RELAXED_PRECISION));
        if let Some(made) = made.filter(|_| self.types.is_relaxed(op.value().ty())) {
            made.set(RELAXED_PRECISION, true);
        }
    }

    /// A part of a value whose old type is `ty`.
    pub fn part(&mut self, value: Value<'c>, ty: Type<'c>, index: u32) -> Value<'c> {
        if is_single_row(ty) { value } else { self.extract(value, index) }
    }

    /// Applies `change` to each scalar or vector of a value, and gives a value of the same shape and of type `result`.
    pub fn map_vectors(
        &mut self,
        value: Value<'c>,
        result: Type<'c>,
        change: &mut impl FnMut(&mut Self, Value<'c>, Type<'c>) -> Value<'c>,
    ) -> Value<'c> {
        if result.lanes().is_some() {
            return change(self, value, result);
        }
        let mut parts = Values::new();
        while let Some(ty) = part_of(result, parts.len() as u32) {
            let part = self.extract(value, parts.len() as u32);
            parts.push(self.map_vectors(part, ty, change));
        }
        self.construct(result, &parts)
    }

    /// Converts every number of a value to what `ty`, which has the same shape, holds.
    pub fn convert_to(&mut self, value: Value<'c>, ty: Type<'c>) -> Value<'c> {
        if value.ty() == ty {
            return value;
        }
        self.map_vectors(value, ty, &mut |this, vector, ty| this.convert(vector, ty.expect_scalar()))
    }

    /// Every scalar of a value, in order.
    pub fn flatten(&mut self, value: Value<'c>) -> Values<'c> {
        if value.ty().lanes().is_some() {
            return self.components(value);
        }
        let count = (0..).map_while(|index| part_of(value.ty(), index)).count() as u32;
        let parts: Values = (0..count).map(|index| self.extract(value, index)).collect();
        parts.into_iter().flat_map(|part| self.flatten(part)).collect()
    }

    /// The inverse of [`Self::flatten`], with conversions. The last scalar fills what the others do not.
    pub fn assemble(&mut self, ty: Type<'c>, scalars: &mut &[Value<'c>]) -> Value<'c> {
        if let Some(scalar) = ty.as_scalar() {
            let next = scalars[0];
            *scalars = &scalars[usize::from(scalars.len() > 1)..];
            return self.convert(next, scalar);
        }
        let parts: Values =
            (0..).map_while(|index| part_of(ty, index)).map(|part| self.assemble(part, scalars)).collect();
        self.construct(ty, &parts)
    }

    /// Lowers an operation that makes one value from others.
    pub fn composite(&mut self, op: Op<'c>) -> Result<Value<'c>> {
        let kind = op.kind().filter(|_| op.result_count() == 1).ok_or_else(|| unexpected(op))?;
        let (operands, ty) = (self.values(&op.operands())?, self.result_type(op)?);
        Ok(match (kind, &operands[..]) {
            (Hlsl::Construct, parts) => self.construct(ty, parts),
            (Hlsl::Extract, &[whole]) => self.part(whole, op.operand(0).ty(), op.get(PART)),
            (Hlsl::Insert, &[_, part]) if is_single_row(op.value().ty()) => part,
            (Hlsl::Insert, &[whole, part]) => self
                .create(Core::CompositeInsert, &[part, whole], Some(ty))
                .with(INDICES, &[op.get(PART).into()])
                .value(),
            (Hlsl::Index, &[row, _]) if is_single_row(op.operand(0).ty()) => row,
            (Hlsl::Index, &[whole, index]) => self.index(whole, index, ty),
            (Hlsl::Shuffle, &[first, ..]) => {
                let vectors = [first, operands[operands.len() - 1]];
                self.create(Core::VectorShuffle, &vectors, Some(ty)).with(INDICES, op.get(LANES)).value()
            }
            (Hlsl::Splat, &[scalar]) => self.assemble(ty, &mut &[scalar][..]),
            (Hlsl::Cast, &[value]) => self.convert_to(value, ty),
            _ => return Err(unexpected(op)),
        })
    }

    /// Only a vector can be indexed as a value. Anything else must be in a variable first.
    pub fn index(&mut self, whole: Value<'c>, index: Value<'c>, element: Type<'c>) -> Value<'c> {
        if whole.ty().lanes().is_some() {
            return self.emit(Core::VectorExtractDynamic, &[whole, index], element);
        }
        let variable = match constant_bits(whole) {
            Some(bits) => self.known(Global::Table(whole)).unwrap_or_else(|| {
                let (declaration, pointer) =
                    self.declare(Global::Table(whole), "table", whole.ty(), Storage::Private, &[]);
                declaration.set(INITIAL, bits);
                pointer
            }),
            None => {
                let pointer = self.types.pointer(Storage::Function, whole.ty());
                let variable = self.emit(Spirv::Variable, &[], pointer);
                self.store(variable, whole);
                variable
            }
        };
        let pointer = self.chain(variable, &[index]);
        self.load(pointer)
    }
}
