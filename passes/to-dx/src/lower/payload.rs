//! The payloads of mesh shaders and of ray-tracing stages, and the records of work graphs.
//!
//! Each keeps its members, so that it lies in memory as DXC's does and either compiler's stages work together. A vector
//! becomes an array, a matrix an array of its columns or rows, and a `bool` a `uint`. For rays, a matrix is a struct of
//! one array that has its shape, and holds its scalars in the order that its orientation says.

use super::Lowering;
use hlsl_dialect::{Hlsl, PART, SPACE};
use hlsl_dx_dialect::{Declaration, Instruction, constant_of, in_memory, keys};
use hlsl_ir::property::TYPE;
use hlsl_ir::{Member, Module, Op, Result, Space, Type, TypeKind, Value, Values};
use hlsl_language::Scalar;
use hlsl_resource_dialect::Place;

/// A pointer into the payload.
#[derive(Clone)]
struct Pointer<'c> {
    place: Place<'c>,
    /// The payload, and the steps from it.
    path: Values<'c>,
    /// The matrix and the row within it, if the steps depend on the column too.
    row: Option<(Type<'c>, Value<'c>)>,
}

impl<'c> Lowering<'_, 'c> {
    /// The payload's size is part of the interface, so it is declared even if it is not used.
    pub(super) fn declare_payload(&mut self, module: Module<'c>, entry_point: Op<'c>) {
        let payloads = module.declarations(Hlsl::Global).filter(|global| global.get(SPACE) == Space::Payload);
        for old in payloads.filter(|&payload| hlsl_dialect::belongs_to(payload, entry_point)) {
            let ty = self.payload_type(Place::new(old.get(TYPE), false));
            self.declare_own(old, Declaration::Global).with(TYPE, ty).with(keys::MEMORY, Space::Payload);
        }
    }

    pub(super) fn payload_type(&self, place: Place<'c>) -> Type<'c> {
        let context = self.builder.context();
        let inner = |ty| self.payload_type(Place::new(ty, place.row_major));
        match place.ty.kind() {
            TypeKind::Struct { name, members } => {
                let member =
                    |member: Member<'c>| Member::new(member.name(), self.payload_type(Place::of_member(member)), []);
                context.structure(name, members.iter().map(member))
            }
            TypeKind::Matrix { rows, columns, element } if self.stage.is_ray_tracing() => {
                let scalars = context.array(context.array(inner(element), Some(columns)), Some(rows));
                context.structure("matrix", [Member::new("scalars", scalars, [])])
            }
            TypeKind::Matrix { rows, columns, element } if !place.row_major && columns > 1 => {
                context.array(context.array(inner(element), Some(rows)), Some(columns))
            }
            TypeKind::Scalar(scalar) => self.builder.ty(in_memory(scalar)),
            _ => place.ty.element().map_or(place.ty, |element| context.array(inner(element), place.ty.part_count())),
        }
    }

    pub(super) fn payload_access(&mut self, op: Op<'c>, kind: Hlsl) -> Result<Values<'c>> {
        if kind == Hlsl::AddressOf {
            return self.memory(op, kind);
        }
        let mut results = Values::new();
        if !matches!(kind, Hlsl::Member | Hlsl::Element) {
            let pointer = self.payload_pointer(op.operand(0));
            let stored = if kind == Hlsl::Store { self.scalars(op.operand(1)) } else { Values::new() };
            self.access_scalars(op, pointer, &mut stored.into_iter(), &mut results)?;
        }
        Ok(results)
    }

    fn payload_pointer(&mut self, pointer: Value<'c>) -> Pointer<'c> {
        let Some(step) = pointer.definition().filter(|&op| hlsl_dialect::is_step(op)) else {
            let place = Place::new(pointer.ty().pointee().expect("the value is a pointer"), false);
            return Pointer { place, path: Values::from_slice(&self.values[&pointer][..1]), row: None };
        };
        let outer = self.payload_pointer(step.operand(0));
        let part = step.try_get(PART);
        let index = match part {
            Some(part) => self.builder.word(part),
            None => self.index(step),
        };
        self.step(outer, part.unwrap_or(0), index)
    }

    /// The member `part`, or the element at `index`.
    fn step(&mut self, mut pointer: Pointer<'c>, part: u32, index: Value<'c>) -> Pointer<'c> {
        let Place { ty, row_major, .. } = pointer.place;
        let is_for_rays = self.stage.is_ray_tracing();
        match (ty.kind(), pointer.row.take()) {
            (TypeKind::Matrix { columns, .. }, _) if !row_major && columns > 1 => pointer.row = Some((ty, index)),
            (TypeKind::Matrix { columns, .. }, _) if is_for_rays => {
                // A row of one column is a scalar already.
                let zero = self.builder.word(0);
                pointer.path.extend([zero, index].into_iter().chain((columns == 1).then_some(zero)))
            }
            (_, Some((matrix, row))) if is_for_rays => pointer.path.extend(self.by_columns(matrix, row, index)),
            (_, row) => pointer.path.extend([index].into_iter().chain(row.map(|(_, row)| row))),
        }
        let member = ty.members().and_then(|members| members.get(part as usize)).map(Place::of_member);
        let place = member.unwrap_or_else(|| Place::new(ty.element().expect("the type has parts"), row_major));
        Pointer { place, ..pointer }
    }

    /// The steps to a scalar of a matrix that has the shape of rows but is filled column by column.
    fn by_columns(&mut self, matrix: Type<'c>, row: Value<'c>, column: Value<'c>) -> [Value<'c>; 3] {
        let TypeKind::Matrix { rows, columns, .. } = matrix.kind() else { unreachable!("only a matrix has rows") };
        let builder = &mut self.builder;
        let first = match constant_of(column) {
            Some(column) => builder.word((column as u32).wrapping_mul(rows)),
            None => builder.scale(column, rows),
        };
        let place = builder.add(first, row);
        let [outer, inner] = match constant_of(place).map(|place| place as u32) {
            Some(place) => [place / columns, place % columns].map(|step| builder.word(step)),
            None => [Instruction::UnsignedDivide, Instruction::UnsignedRemainder]
                .map(|instruction| builder.with_constant(instruction, place, columns.into())),
        };
        [builder.word(0), outer, inner]
    }

    /// Does what `op` does to each scalar that a pointer leads to.
    fn access_scalars(
        &mut self,
        op: Op<'c>,
        pointer: Pointer<'c>,
        stored: &mut dyn Iterator<Item = Value<'c>>,
        results: &mut Values<'c>,
    ) -> Result {
        let Some(scalar) = pointer.place.ty.as_scalar() else {
            return (0..pointer.place.ty.part_count().unwrap_or(0)).try_for_each(|part| {
                let index = self.builder.word(part);
                let pointer = self.step(pointer.clone(), part, index);
                self.access_scalars(op, pointer, stored, results)
            });
        };
        let value = stored.next().map(|value| self.as_cell(value, scalar));
        let result = self.access(op, &pointer.path, in_memory(scalar), value)?;
        results.extend(result.map(|result| self.read_cell(result, scalar)));
        Ok(())
    }

    /// A scalar as a payload holds it. A `bool` that was read from one goes on with the bits that it had.
    pub(super) fn as_cell(&mut self, value: Value<'c>, scalar: Scalar) -> Value<'c> {
        self.builder
            .cells
            .get(&value)
            .copied()
            .unwrap_or_else(|| self.builder.convert(value, scalar, in_memory(scalar)))
    }

    /// The reverse, for what has just been read.
    pub(super) fn read_cell(&mut self, cell: Value<'c>, scalar: Scalar) -> Value<'c> {
        let value = self.builder.convert(cell, in_memory(scalar), scalar);
        self.builder.cells.extend((value != cell).then_some((value, cell)));
        value
    }
}
