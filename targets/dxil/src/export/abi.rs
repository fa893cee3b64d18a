//! How DXC lays out the values that cross between functions: parameters, results and the payloads of rays.
//!
//! In memory a `bool` is an `i32`, and a matrix is a struct of as many vectors as it has rows, which hold its scalars in
//! the order that its orientation says.

use super::Exporter;
use super::instructions::predicate;
use crate::llvm::{self, codes};
use hlsl_dialect::decoration::ROW_MAJOR;
use hlsl_dialect::is_passed_by_rows;
use hlsl_dx_dialect::{Predicate, in_memory};
use hlsl_ir::{Member, Type, TypeKind, Value};
use hlsl_language::Scalar;
use smallvec::SmallVec;

/// Where a scalar lies within a value in memory.
#[derive(Clone)]
pub(super) struct Cell {
    pub(super) scalar: Scalar,
    path: SmallVec<[u32; 6]>,
}

impl Cell {
    /// The same place, where a `bool` is the word that holds it.
    pub(super) fn into_stored(self) -> Self {
        Self { scalar: in_memory(self.scalar), ..self }
    }
}

fn is_row_major(member: Member<'_>) -> bool {
    member.decoration(ROW_MAJOR).is_some()
}

/// The cell of each scalar of a parameter or result, in the order of a constant's.
pub(super) fn cells(member: Member<'_>) -> Vec<Cell> {
    let mut cells = Vec::new();
    add_cells(member.ty, is_passed_by_rows(member), &mut SmallVec::new(), &mut cells);
    cells
}

fn add_cells(ty: Type<'_>, row_major: bool, path: &mut SmallVec<[u32; 6]>, cells: &mut Vec<Cell>) {
    match (ty.kind(), ty.scalar()) {
        (TypeKind::Scalar(scalar), _) => cells.push(Cell { scalar, path: path.clone() }),
        (TypeKind::Matrix { rows, columns, .. }, Some(scalar)) => cells.extend((0..rows * columns).map(|index| {
            let place = if row_major { index } else { index % columns * rows + index / columns };
            Cell { scalar, path: path.iter().copied().chain([0, place / columns, place % columns]).collect() }
        })),
        _ => {
            for (index, part) in (0..).zip(ty.parts()) {
                let member = ty.members().and_then(|members| members.get(index as usize));
                path.push(index);
                add_cells(part, member.map_or(row_major, is_row_major), path, cells);
                path.pop();
            }
        }
    }
}

impl<'c, 'm> Exporter<'_, 'c, 'm> {
    /// The type in memory of a value of `hlsl`.
    pub(super) fn stored_type(&mut self, ty: Type<'c>) -> llvm::Type<'m> {
        let scalar = ty.scalar().unwrap_or(Scalar::U32);
        let number = self.scalar(in_memory(scalar));
        match ty.kind() {
            TypeKind::Vector { length, .. } => number.vector(length),
            TypeKind::Matrix { rows, columns, .. } => {
                // The sign is no part of the name.
                let element = match scalar {
                    Scalar::Bool => "bool".to_owned(),
                    Scalar::F16 => "half".to_owned(),
                    Scalar::F32 => "float".to_owned(),
                    Scalar::F64 => "double".to_owned(),
                    _ => format!("i{}", scalar.bits()),
                };
                let name = format!("class.matrix.{element}.{rows}.{columns}");
                self.module.struct_type(&name, &[number.vector(columns).array(rows.into())])
            }
            TypeKind::Array { length, element } => self.stored_type(element).array(length.unwrap_or(0).into()),
            TypeKind::Struct { name, .. } => self.structs.get(&ty).copied().unwrap_or_else(|| {
                let fields: Vec<_> = ty.parts().map(|member| self.stored_type(member)).collect();
                let mut name = format!("struct.{name}");
                while self.module.find_struct(&name).is_some() {
                    name += ".0";
                }
                *self.structs.entry(ty).or_insert(self.module.struct_type(&name, &fields))
            }),
            _ => number,
        }
    }

    fn cell_address(&self, ty: llvm::Type<'m>, base: llvm::Value<'m>, cell: &Cell) -> llvm::Value<'m> {
        if cell.path.is_empty() { base } else { self.builder.part(ty, base, cell.path.iter().map(|&it| self.word(it))) }
    }

    /// Reads a scalar of the value of type `ty` at `base`.
    pub(super) fn load_cell(&self, ty: llvm::Type<'m>, base: llvm::Value<'m>, cell: &Cell) -> llvm::Value<'m> {
        let value = self.builder.load(self.scalar(in_memory(cell.scalar)), self.cell_address(ty, base, cell));
        match cell.scalar {
            Scalar::Bool => self.builder.compare(predicate(Predicate::NotEqual), value, self.word(0)),
            _ => value,
        }
    }

    pub(super) fn store_cell(&self, ty: llvm::Type<'m>, base: llvm::Value<'m>, cell: &Cell, value: llvm::Value<'m>) {
        let value = match cell.scalar {
            _ if value.kind() == llvm::ValueKind::Undefined => return,
            Scalar::Bool => self.builder.cast(codes::ZEXT, value, self.scalar(Scalar::U32)),
            _ => value,
        };
        self.builder.store(self.cell_address(ty, base, cell), value);
    }

    /// Puts the scalars of a value into new memory, and gives its address. Only a matrix that is in no struct needs more
    /// of the member than its type.
    pub(super) fn spill(&mut self, member: Member<'c>, scalars: &[llvm::Value<'m>]) -> llvm::Value<'m> {
        let ty = self.stored_type(member.ty);
        let memory = self.builder.at_entry(|builder| builder.allocate(ty));
        cells(member).iter().zip(scalars).for_each(|(cell, &scalar)| self.store_cell(ty, memory, cell, scalar));
        memory
    }

    /// Defines `results` as the scalars of the value in some memory.
    pub(super) fn reload(&mut self, memory: llvm::Value<'m>, member: Member<'c>, results: &[Value<'c>]) {
        let ty = self.stored_type(member.ty);
        for (cell, &result) in cells(member).iter().zip(results).filter(|(_, result)| result.is_used()) {
            self.values.insert(result, self.load_cell(ty, memory, cell));
        }
    }
}
