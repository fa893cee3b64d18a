//! Loads, stores and atomics of structured and byte-address buffers, at the offsets that the layout engine gives.

use super::memory::atomic_operation;
use super::{Lowering, scalar_of};
use hlsl_dialect::constant_index;
use hlsl_dx_dialect::{Instruction, Operation};
use hlsl_ir::{Op, Result, Value, Values};
use hlsl_language::{Keyword, Scalar, ShaderModel};
use hlsl_resource_dialect::{Handle, Place};
use smallvec::{SmallVec, smallvec};

const RAW_OPERATIONS: ShaderModel = ShaderModel(6, 2);
const RAW_64BIT: ShaderModel = ShaderModel(6, 3);
/// The result of a load that is its status.
const STATUS: usize = 4;

/// Where in a buffer a value starts.
#[derive(Clone, Copy)]
struct Address<'c> {
    buffer: Value<'c>,
    /// The index of a structured buffer's element.
    element: Option<Value<'c>>,
    /// The offset in bytes is the sum of these two.
    computed: Value<'c>,
    constant: u32,
}

/// Up to four cells that lie side by side, and so are moved by one operation.
struct Run {
    offset: u32,
    /// The places of the cells, among all of the value's.
    cells: SmallVec<[usize; 4]>,
}

fn mask(count: usize) -> u32 {
    (1 << count) - 1
}

/// Makes a raw load read no further than the last value that is used.
pub(super) fn narrow_load(load: Op<'_>) {
    let last_used = (0..STATUS).rev().find(|&index| load.result(index).is_used());
    let key = Operation::RawBufferLoad.form().immediates().next().map(|mask| mask.key());
    if let (Some(last), Some(key), false) = (last_used, key, load.result(STATUS).is_used()) {
        load.set(key, mask(last + 1));
    }
}

impl<'c> Lowering<'_, 'c> {
    pub(super) fn load(&mut self, op: Op<'c>) -> Result<Values<'c>> {
        if Handle::of_value(op.operand(0)).kind.is_constant_block() {
            return self.load_constants(op);
        }
        let ((address, place), scalar) = (self.address(op, op.value()), scalar_of(op.value()));
        let cell = self.cell_type(scalar);
        let runs = self.runs(place, cell);
        let mut cells: Values = smallvec![address.buffer; runs.iter().map(|run| run.cells.len()).sum()];
        let mut loads = SmallVec::<[_; 4]>::new();
        for run in runs {
            let operands = self.coordinates(address, run.offset);
            let load =
                self.raw_access([Operation::BufferLoad, Operation::RawBufferLoad], address, cell, &operands, &run);
            run.cells.iter().zip(load.results()).for_each(|(&place, value)| cells[place] = value);
            loads.push(load);
        }
        let mut scalars = self.decode(&cells, cell, scalar);
        scalars.extend(self.status(op, &loads));
        Ok(scalars)
    }

    pub(super) fn store(&mut self, op: Op<'c>) -> Result<Values<'c>> {
        let ((address, place), scalar) = (self.address(op, op.operand(1)), scalar_of(op.operand(1)));
        let cell = self.cell_type(scalar);
        let cells = self.encode(&self.scalars(op.operand(1)), scalar, cell);
        for run in self.runs(place, cell) {
            let values: Values = run.cells.iter().map(|&place| cells[place]).collect();
            let mut operands = self.coordinates(address, run.offset);
            operands.extend(self.builder.padded(&values, 4, cell));
            self.raw_access([Operation::BufferStore, Operation::RawBufferStore], address, cell, &operands, &run);
        }
        Ok(Values::new())
    }

    /// Of `operations`, the first is for the shader models that have no raw ones.
    fn raw_access(
        &self,
        operations: [Operation; 2],
        address: Address<'c>,
        cell: Scalar,
        operands: &[Value<'c>],
        run: &Run,
    ) -> Op<'c> {
        let size = self.structured_layout.scalar_size(cell);
        // An offset into a byte-address buffer need only be a multiple of four.
        let alignment = if address.element.is_some() { size } else { size.min(4) };
        let operation = operations[usize::from(self.options.profile.model >= RAW_OPERATIONS)];
        self.builder.operation(operation, cell, operands, &[mask(run.cells.len()), alignment])
    }

    pub(super) fn atomic(&mut self, op: Op<'c>) -> Values<'c> {
        let mut operands = if Handle::of_value(op.operand(0)).kind.has_texels() {
            [self.operand(op, 0)].into_iter().chain(self.scalars(op.rest()[0])).collect()
        } else {
            let address = self.address(op, op.value()).0;
            self.coordinates(address, 0)
        };
        operands = self.builder.padded(&operands, 4, Scalar::U32);
        operands.extend(self.atomic_values(op));
        let scalar = scalar_of(op.value());
        let atomic = match atomic_operation(op, scalar) {
            Some(kind) => {
                self.builder.operation(Operation::AtomicBinOp, scalar.unsigned(), &operands, &[kind.index() as u32])
            }
            None => self.builder.operation(Operation::AtomicCompareExchange, scalar.unsigned(), &operands, &[]),
        };
        smallvec![self.builder.bitcast(atomic.value(), scalar)]
    }

    /// Follows the path of an access to `value`.
    fn address(&mut self, op: Op<'c>, value: Value<'c>) -> (Address<'c>, Place<'c>) {
        let (buffer, path) = (self.operand(op, 0), op.rest());
        let first = self.values[&path[0]][0];
        let Some(mut place) = Place::of_element(Handle::of_value(op.operand(0))) else {
            let (element, computed) = path.get(1).map_or((None, first), |offset| (Some(first), self.values[offset][0]));
            return (Address { buffer, element, computed, constant: 0 }, Place::new(value.ty(), false));
        };
        let mut address = Address { buffer, element: Some(first), computed: self.builder.word(0), constant: 0 };
        for &step in &path[1..] {
            let bytes;
            if let Some(index) = constant_index(step) {
                (bytes, place) = self.structured_layout.part(place, index);
                address.constant = address.constant.wrapping_add(bytes);
            } else {
                (bytes, place) = self.structured_layout.element(place);
                let scaled = self.builder.scale(self.values[&step][0], bytes);
                address.computed = self.builder.add(address.computed, scaled);
            }
        }
        (address, place)
    }

    /// The handle and the two coordinates of the byte that lies `offset` past an address.
    fn coordinates(&mut self, address: Address<'c>, offset: u32) -> Values<'c> {
        let offset = self.builder.offset(address.computed, address.constant.wrapping_add(offset));
        match address.element {
            Some(element) => smallvec![address.buffer, element, offset],
            None => smallvec![address.buffer, offset, self.builder.undefined(Scalar::U32)],
        }
    }

    /// The type in which a raw buffer is accessed for values of type `scalar`.
    fn cell_type(&self, scalar: Scalar) -> Scalar {
        match scalar {
            _ if scalar.bits() == 64 && self.options.profile.model < RAW_64BIT => Scalar::U32,
            _ if self.options.native_16bit => scalar,
            Scalar::F16 => Scalar::F32,
            Scalar::I16 => Scalar::I32,
            Scalar::U16 => Scalar::U32,
            _ => scalar,
        }
    }

    fn runs(&self, place: Place<'c>, cell: Scalar) -> SmallVec<[Run; 4]> {
        let layout = &self.structured_layout;
        let size = layout.scalar_size(cell);
        let scalar_size = place.ty.scalar().map_or(size, |scalar| layout.scalar_size(scalar));
        let cells_at = |offset| (offset..offset + scalar_size).step_by(size as usize);
        let mut cells: SmallVec<[_; 16]> =
            layout.scalar_offsets(place).into_iter().flat_map(cells_at).zip(0..).collect();
        cells.sort_unstable();
        let adjacent =
            cells.chunk_by(|before, after| before.0 + size == after.0).flat_map(|adjacent| adjacent.chunks(4));
        adjacent.map(|run| Run { offset: run[0].0, cells: run.iter().map(|&(_, place)| place).collect() }).collect()
    }

    /// The scalars that cells hold: one each, or a 64-bit one in each two.
    pub(super) fn decode(&mut self, cells: &[Value<'c>], cell: Scalar, scalar: Scalar) -> Values<'c> {
        if scalar.bits() > cell.bits() {
            return cells.chunks_exact(2).map(|words| self.builder.join(words, scalar)).collect();
        }
        cells.iter().map(|&value| self.builder.convert(value, cell, scalar)).collect()
    }

    /// The inverse of [`Self::decode`].
    pub(super) fn encode(&mut self, scalars: &[Value<'c>], scalar: Scalar, cell: Scalar) -> Values<'c> {
        if scalar.bits() > cell.bits() {
            return scalars.iter().flat_map(|&value| self.builder.split(value, scalar)).collect();
        }
        scalars.iter().map(|&value| self.builder.convert(value, scalar, cell)).collect()
    }

    /// The status that `op` gives, if it does, for the reads that it became. The validator lets a status go nowhere but
    /// into `CheckAccessFullyMapped`, so the shader gets the outcome of that check in its place.
    pub(super) fn status(&mut self, op: Op<'c>, reads: &[Op<'c>]) -> Option<Value<'c>> {
        if op.result_count() < 2 {
            return None;
        }
        let builder = &self.builder;
        let check = |read: &Op<'c>| {
            builder.operation(Operation::CheckAccessFullyMapped, Scalar::U32, &[read.result(STATUS)], &[]).value()
        };
        let mapped = reads.iter().map(check).reduce(|all, one| builder.instruction(Instruction::And, &[all, one]))?;
        Some(self.builder.convert(mapped, Scalar::Bool, Scalar::U32))
    }
}
