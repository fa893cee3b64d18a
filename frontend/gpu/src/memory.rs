//! `memref`.

use crate::kernel::{Importer, Item};
use crate::syntax::{self, MemoryType, segment, unsupported};
use hlsl_dialect::{Hlsl, SPACE, constant_index};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Op, Result, Space, Value};
use hlsl_language::Intrinsic::{Add, Mul};
use hlsl_language::Scalar;
use hlsl_language::intrinsic::AtomicOperation;
use hlsl_resource_dialect::OPERATION;

/// The most scalars in memory that a kernel declares itself.
const LARGEST_ALLOCATION: i64 = 1 << 20;

/// A flat array of scalars.
#[derive(Clone, Copy)]
pub enum Base<'c> {
    Buffer(Value<'c>),
    Pointer(Value<'c>),
}

/// A view of such an array. The offset and the strides count elements.
#[derive(Clone)]
pub struct Memory<'c> {
    base: Base<'c>,
    scalar: Scalar,
    /// The scalars in an element.
    pub width: u32,
    offset: Value<'c>,
    pub sizes: Vec<Value<'c>>,
    strides: Vec<Value<'c>>,
}

/// `memref.atomic_rmw`'s kinds, with whether each is signed.
const ATOMICS: [(&str, AtomicOperation, bool); 9] = [
    ("addi", AtomicOperation::Add, false),
    ("andi", AtomicOperation::And, false),
    ("ori", AtomicOperation::Or, false),
    ("xori", AtomicOperation::Xor, false),
    ("assign", AtomicOperation::Exchange, false),
    ("minu", AtomicOperation::Min, false),
    ("maxu", AtomicOperation::Max, false),
    ("mins", AtomicOperation::Min, true),
    ("maxs", AtomicOperation::Max, true),
];

impl<'c> Importer<'_, 'c> {
    /// `extents` has the sizes and then, if the type has a layout, the strides and the offset.
    pub fn view(&mut self, base: Base<'c>, ty: &MemoryType, mut extents: Vec<Value<'c>>) -> Memory<'c> {
        let mut strides = extents.split_off(ty.sizes.len());
        let offset = strides.pop().unwrap_or_else(|| {
            let mut stride = self.builder.uint(1);
            for &size in extents.iter().rev() {
                strides.insert(0, stride);
                stride = self.builder.intrinsic(Mul, &[stride, size]);
            }
            self.builder.uint(0)
        });
        Memory { base, scalar: ty.element.scalar, width: ty.element.count() as u32, offset, sizes: extents, strides }
    }

    /// Memory of the group or of the thread, for a memref of a fixed size.
    pub fn allocate(&mut self, op: Op<'c>, value: Value<'c>, is_shared: bool) -> Result<Memory<'c>> {
        let ty = self.memory_type(op, value)?.filter(|ty| ty.layout.is_none());
        let count = |ty: &MemoryType| {
            ty.sizes.iter().try_fold(ty.element.count() as i64, |count, &size| count.checked_mul(size?))
        };
        let Some((count @ 1..=LARGEST_ALLOCATION, ty)) = ty.and_then(|ty| Some((count(&ty)?, ty))) else {
            return unsupported(op, format_args!("a kernel's own memory of type '{}'", value.ty()));
        };
        let context = self.module.context();
        let array = context.array(context.scalar(ty.element.scalar), Some(count as u32));
        let pointer = if is_shared {
            let name = format!("shared.{}.{}", self.launch.name, value.position());
            let global = self.module.builder(op.location()).create(Hlsl::Global, &[], &[]);
            self.builder.address_of(global.with(NAME, &name).with(TYPE, array).with(SPACE, Space::Groupshared))
        } else {
            self.builder.variable(array)
        };
        let sizes = ty.sizes.iter().flatten().map(|&size| self.builder.uint(size as u32)).collect();
        Ok(self.view(Base::Pointer(pointer), &ty, sizes))
    }

    /// What stands for the operand at `index`, which may be a tensor where an operation takes both.
    pub fn memory_of(&self, op: Op<'c>, index: usize) -> Result<Memory<'c>> {
        match &self.items[&op.operand(index)] {
            Item::Memory(memory) => Ok(memory.clone()),
            Item::Scalars(_) => self.refuse(op),
        }
    }

    fn position(&mut self, memory: &Memory<'c>, indices: &[Value<'c>]) -> Value<'c> {
        indices.iter().zip(&memory.strides).fold(memory.offset, |sum, (&index, &stride)| {
            let step = self.builder.intrinsic(Mul, &[index, stride]);
            self.builder.intrinsic(Add, &[sum, step])
        })
    }

    /// A pointer to one scalar of an element.
    pub fn pointer(&mut self, memory: &Memory<'c>, indices: &[Value<'c>], lane: u32) -> Value<'c> {
        let (element, width, lane) =
            (self.position(memory, indices), self.builder.uint(memory.width), self.builder.uint(lane));
        let first = self.builder.intrinsic(Mul, &[element, width]);
        let index = self.builder.intrinsic(Add, &[first, lane]);
        match memory.base {
            Base::Pointer(array) => self.builder.element(array, index),
            Base::Buffer(buffer) => self.builder.buffer_pointer(buffer, Some(index)),
        }
    }

    pub fn memory(&mut self, op: Op<'c>, name: &str) -> Result<Option<Item<'c>>> {
        let item = match name {
            "load" => {
                let (memory, indices) = (self.memory_of(op, 0)?, self.each(&op.operands_from(1)));
                let pointers: Vec<_> = (0..memory.width).map(|lane| self.pointer(&memory, &indices, lane)).collect();
                Item::Scalars(pointers.into_iter().map(|pointer| self.builder.load(pointer)).collect())
            }
            "store" => {
                let (memory, indices) = (self.memory_of(op, 1)?, self.each(&op.operands_from(2)));
                for (scalar, lane) in self.scalars(op.operand(0)).into_iter().zip(0..) {
                    let pointer = self.pointer(&memory, &indices, lane);
                    self.builder.store(pointer, scalar);
                }
                return Ok(None);
            }
            "atomic_rmw" => Item::Scalars(vec![self.atomic(op)?]),
            "alloca" if !op.value().ty().to_string().contains("workgroup") => {
                Item::Memory(self.allocate(op, op.value(), false)?)
            }
            "cast" | "assume_alignment" if self.memory_type(op, op.value())?.is_some() => {
                Item::Memory(self.memory_of(op, 0)?)
            }
            "dim" => {
                let (memory, axis) = (self.memory_of(op, 0)?, constant_index(self.scalars(op.operand(1))[0]));
                let size = axis.and_then(|axis| memory.sizes.get(axis as usize).copied());
                Item::Scalars(vec![
                    size.ok_or_else(|| op.error("'memref.dim' needs a constant axis that the memref has"))?,
                ])
            }
            "subview" => Item::Memory(self.subview(op)?),
            _ => return self.refuse(op),
        };
        Ok(Some(item))
    }

    fn atomic(&mut self, op: Op<'c>) -> Result<Value<'c>> {
        // The kind is stored as a number that differs between releases of MLIR, so it is read as it is printed.
        let printed = op.to_string();
        let kind = printed.split_whitespace().skip_while(|word| *word != op.name()).nth(1).unwrap_or_default();
        let (memory, value) = (self.memory_of(op, 1)?, self.scalars(op.operand(0))[0]);
        let row = ATOMICS.iter().find(|row| row.0 == kind && matches!(memory.scalar, Scalar::U32 | Scalar::U64));
        let pointer = self.pointer(&memory, &self.each(&op.operands_from(2)), 0);
        let is_private = matches!(memory.base, Base::Pointer(array) if array.defined_by(Hlsl::Variable).is_some());
        let Some(&(_, operation, is_signed)) = row.filter(|_| !is_private) else {
            return unsupported(op, format_args!("an atomic '{kind}' on '{}'", op.operand(1).ty()));
        };
        let value = if is_signed { self.signed(value) } else { value };
        let old =
            self.builder.create(Hlsl::Atomic, &[pointer, value], &[value.ty()]).with(OPERATION, operation).value();
        Ok(self.builder.cast(old, memory.scalar))
    }

    /// A list of which some numbers are in an attribute, and the others are operands.
    pub fn mixed(&mut self, op: Op<'c>, attribute: &str, operands: &[Value<'c>]) -> Vec<Value<'c>> {
        let mut operands = self.each(operands).into_iter();
        let number =
            |known: Option<i64>| known.map(|number| self.builder.uint(number as u32)).or_else(|| operands.next());
        syntax::numbers(op, attribute).into_iter().filter_map(number).collect()
    }

    fn subview(&mut self, op: Op<'c>) -> Result<Memory<'c>> {
        let whole = self.memory_of(op, 0)?;
        let [offsets, sizes, steps] = [("static_offsets", 1), ("static_sizes", 2), ("static_strides", 3)]
            .map(|(attribute, group)| self.mixed(op, attribute, &segment(op, group)));
        let offset = self.position(&whole, &offsets);
        let mut part = Memory { offset, sizes: Vec::new(), strides: Vec::new(), ..whole.clone() };
        // Axes of size 1 may be dropped. Such an axis is only ever indexed with 0, so which of several is does not matter.
        let kept = self.memory_type(op, op.value())?.map(|ty| ty.sizes).unwrap_or_default();
        for (axis, size) in syntax::numbers(op, "static_sizes").into_iter().enumerate() {
            if kept.get(part.sizes.len()) == Some(&size) {
                part.sizes.push(sizes[axis]);
                part.strides.push(self.builder.intrinsic(Mul, &[whole.strides[axis], steps[axis]]));
            }
        }
        Ok(part)
    }
}
