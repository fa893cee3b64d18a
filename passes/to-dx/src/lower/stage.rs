//! The inputs and outputs of a stage, and the operations that make primitives of them.

use super::Lowering;
use crate::signature::{self, Passing};
use hlsl_dialect::{Hlsl, SYMBOL, constant_index};
use hlsl_dx_dialect::{Declaration, Operation, Predicate, Structure, constant_of, in_memory, is_undefined, keys};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Module, Op, Result, Type, TypeKind, Value, Values};
use hlsl_language::{Scalar, Stage};
use smallvec::{SmallVec, smallvec};

/// A part of a stage variable.
#[derive(Clone, Copy)]
struct Part<'c> {
    ty: Type<'c>,
    /// The place of its first scalar among the variable's, if each index that is not constant were 0.
    first: u32,
    /// How many rows those indices add.
    rows: Value<'c>,
}

impl<'c> Lowering<'_, 'c> {
    pub(super) fn declare_signatures(&mut self, module: Module<'c>, entry_point: Op<'c>) -> Result {
        for variable in signature::variables(module, entry_point, self.options)? {
            variable
                .elements()
                .iter()
                .for_each(|element| element.store(self.declare_own(variable.op, variable.signature)));
            self.variables.insert(variable.op.get(NAME), variable);
        }
        Ok(())
    }

    /// Loads or stores the scalar at a row and column of the variable that `op` names, `rows` further down.
    fn access_element(
        &mut self,
        op: Op<'c>,
        operation: Operation,
        (row, column): (u32, u32),
        rows: Value<'c>,
        rest: &[Value<'c>],
    ) -> Op<'c> {
        let (element, row) = match &self.declared[op.get(SYMBOL)][..] {
            [whole] => (whole.get(NAME), row),
            each => (each[row as usize].get(NAME), 0),
        };
        let stored = in_memory(self.variables[op.get(SYMBOL)].element.scalar);
        let operands = [&[self.builder.offset(rows, row)], rest].concat();
        self.builder.operation(operation, stored, &operands, &[column]).with(keys::SYMBOL, element)
    }

    /// Lowers `hlsl.load_input` or `hlsl.load_output`.
    pub(super) fn load_variable(&mut self, op: Op<'c>) -> Values<'c> {
        let variable = &self.variables[op.get(SYMBOL)];
        let scalar = variable.op.get(TYPE).without_arrays().scalar().expect("the verifier checks the type");
        let (passing, signature, cells) = (variable.passing, variable.signature, variable.cells());
        let vertex = self.builder.padded(&self.named(op, "vertex"), 1, Scalar::U32);
        let (operation, rest) = match signature {
            Declaration::Input => (Operation::LoadInput, &vertex[..]),
            Declaration::Output => (Operation::LoadOutputControlPoint, &vertex[..]),
            _ => (Operation::LoadPatchConstant, &[][..]),
        };
        let zero = self.builder.word(0);
        let load = |(row, column)| {
            let (value, from) = match passing {
                Passing::Zero => (zero, Scalar::U32),
                Passing::Shadow(operation) | Passing::Operation(operation) => {
                    let from = if scalar.is_float() { Scalar::F32 } else { Scalar::U32 };
                    (self.builder.operation(operation, from, &[], &[column]).value(), from)
                }
                _ => (self.access_element(op, operation, (row, column), zero, rest).value(), in_memory(scalar)),
            };
            self.builder.convert(value, from, scalar)
        };
        cells.map(load).collect()
    }

    pub(super) fn store_output(&mut self, op: Op<'c>) -> Result<Values<'c>> {
        let variable = &self.variables[op.get(SYMBOL)];
        if variable.passing == Passing::Indices {
            return self.emit_indices(op);
        }
        let whole = Part { ty: variable.op.get(TYPE), first: 0, rows: self.builder.word(0) };
        self.store_part(op, whole, &op.rest());
        Ok(Values::new())
    }

    /// Follows the rest of a store's path. Rows can be indexed, but each column needs a branch of its own.
    fn store_part(&mut self, op: Op<'c>, part: Part<'c>, path: &[Value<'c>]) {
        let Some(((&step, rest), ty)) = path.split_first().zip(part.ty.element()) else {
            return self.store_scalars(op, part);
        };
        let (count, size) = (part.ty.part_count().unwrap_or(0), ty.scalar_count() as u32);
        let element = |index: u32| Part { ty, first: part.first + index * size, ..part };
        if let Some(index) = constant_index(step) {
            if index < count {
                self.store_part(op, element(index), rest);
            }
            return;
        }
        let index = self.values[&step][0];
        if let TypeKind::Array { .. } = part.ty.kind() {
            let rows = self.builder.scale(index, size / self.variables[op.get(SYMBOL)].element.columns);
            let rows = self.builder.add(part.rows, rows);
            return self.store_part(op, Part { rows, ..element(0) }, rest);
        }
        for candidate in 0..count {
            let number = self.builder.word(candidate);
            let is_wanted = self.builder.compare(Predicate::Equal, index, number);
            self.only_if(is_wanted, |this| this.store_part(op, element(candidate), rest));
        }
    }

    fn store_scalars(&mut self, op: Op<'c>, part: Part<'c>) {
        let variable = &self.variables[op.get(SYMBOL)];
        let operation = match (self.stage, variable.signature) {
            (Stage::Mesh, Declaration::Output) => Operation::StoreVertexOutput,
            (Stage::Mesh, _) => Operation::StorePrimitiveOutput,
            (_, Declaration::Output) => Operation::StoreOutput,
            _ => Operation::StorePatchConstant,
        };
        let scalar = variable.op.get(TYPE).without_arrays().scalar().expect("the verifier checks the type");
        let scalars = variable.cells().skip(part.first as usize).zip(self.scalars(op.operand(0)));
        for (cell, value) in scalars.filter(|&(_, value)| !is_undefined(value)) {
            let mut rest: Values = smallvec![self.builder.convert(value, scalar, in_memory(scalar))];
            rest.extend(self.named(op, "vertex"));
            self.access_element(op, operation, cell, part.rows, &rest);
        }
    }

    fn emit_indices(&mut self, op: Op<'c>) -> Result<Values<'c>> {
        if !op.rest().is_empty() {
            return Err(op.error("the indices of a primitive must be written all at once"));
        }
        let mut operands = self.named(op, "vertex");
        operands.extend(self.scalars(op.operand(0)));
        operands.resize(4, self.builder.word(0));
        Ok(self.builder.operation(Operation::EmitIndices, Scalar::U32, &operands, &[]).results())
    }

    /// Lowers an operation of the geometry, mesh or amplification stage.
    pub(super) fn primitive_operation(&mut self, op: Op<'c>, kind: Hlsl) -> Result<Values<'c>> {
        let operands: SmallVec<[_; 4]> = (0..op.operand_count()).map(|index| self.operand(op, index)).collect();
        let on_stream = |operation| {
            let stream = constant_of(operands[0]).ok_or_else(|| op.error("the stream must be known when compiling"))?;
            Ok(self.builder.operation(operation, Scalar::U32, &[], &[stream as u32]))
        };
        let lowered = match kind {
            Hlsl::EmitVertex => on_stream(Operation::EmitStream)?,
            Hlsl::RestartStrip => on_stream(Operation::CutStream)?,
            Hlsl::SetMeshOutputCounts => {
                self.builder.operation(Operation::SetMeshOutputCounts, Scalar::U32, &operands, &[])
            }
            _ => self.builder.inner.create(Structure::DispatchMesh, &operands, &[]),
        };
        Ok(lowered.results())
    }
}
