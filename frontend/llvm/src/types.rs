//! What LLVM's types hold, and where in memory.

use crate::Result;
use hlsl_dxil::assembly::Extensions;
use hlsl_dxil::bitcode::{Module, Type, TypeId};
use hlsl_language::Scalar;
use smallvec::SmallVec;

/// The most scalars that one value may have.
const MOST_LEAVES: usize = 1 << 18;

/// An integer or float type.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Number {
    /// What holds it. Above an integer of an odd width there are zeros.
    pub scalar: Scalar,
    pub bits: u32,
    /// The bytes that it takes in memory, which for minimum precision and for `i1` are four.
    pub size: u32,
}

impl Number {
    pub const WORD: Self = Self::of(Scalar::U32);
    pub const BYTE: Self = Self { scalar: Scalar::U32, bits: 8, size: 1 };

    pub const fn of(scalar: Scalar) -> Self {
        Self { scalar, bits: scalar.bits(), size: scalar.unsigned().bits() / 8 }
    }

    pub fn is_narrow(self) -> bool {
        self.bits < self.scalar.bits()
    }

    /// Ones in all of its bits.
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    /// The type whose bits are in memory.
    pub fn stored(self) -> Scalar {
        match self.scalar {
            Scalar::F16 if self.size == 4 => Scalar::F32,
            Scalar::Bool | Scalar::U16 if self.size == 4 => Scalar::U32,
            scalar => scalar,
        }
    }
}

/// A number within a type.
#[derive(Clone, Copy)]
pub(crate) struct Leaf {
    pub number: Number,
    pub offset: u32,
}

pub(crate) type Leaves = SmallVec<[Leaf; 4]>;

/// Sizes are in bytes, and stop growing at `u32::MAX`.
#[derive(Clone, Default)]
struct Extent {
    size: u32,
    alignment: u32,
    leaves: usize,
    /// Of a struct's fields.
    offsets: Vec<u32>,
}

pub(crate) struct Types<'m> {
    source: &'m Module,
    /// None for DXIL.
    extensions: Option<&'m Extensions>,
    native_16bit: bool,
    extents: Vec<Extent>,
}

fn round_up(offset: u32, alignment: u32) -> u32 {
    offset.checked_next_multiple_of(alignment.max(1)).unwrap_or(u32::MAX)
}

impl<'m> Types<'m> {
    pub fn new(source: &'m Module, extensions: Option<&'m Extensions>, native_16bit: bool) -> Self {
        let mut types = Self { source, extensions, native_16bit, extents: Vec::new() };
        for id in 0..source.types.len() as TypeId {
            types.extents.push(types.measure(id));
        }
        types
    }

    /// The first number after a key of the data layout, in bytes.
    fn specified(&self, key: &str) -> Option<u32> {
        let entry = self.source.data_layout.split('-').find_map(|entry| entry.strip_prefix(key)?.strip_prefix(':'));
        Some(entry?.split(':').next()?.parse::<u32>().ok()? / 8).filter(|&bytes| bytes > 0)
    }

    fn measure(&self, id: TypeId) -> Extent {
        let plain = |size, alignment, leaves| Extent {
            size: round_up(size, alignment),
            alignment,
            leaves,
            offsets: Vec::new(),
        };
        let repeated = |count: u64, element: TypeId| {
            let one = &self.extents[element as usize];
            let size = count.saturating_mul(one.size.into()).try_into().unwrap_or(u32::MAX);
            plain(size, one.alignment, one.leaves.saturating_mul(count as usize))
        };
        match *self.source.ty(id) {
            Type::Integer(bits) => {
                let size = bits.div_ceil(8).next_power_of_two();
                plain(size, self.specified(&format!("i{bits}")).unwrap_or(size.min(4)), 1)
            }
            Type::Float(bits) => plain(bits / 8, self.specified(&format!("f{bits}")).unwrap_or(bits / 8), 1),
            Type::Array(count, element) => repeated(count, element),
            // DXIL aligns a vector as its components.
            Type::Vector(count, element) if self.extensions.is_none() => repeated(count.into(), element),
            Type::Vector(count, element) => {
                let Extent { size, leaves, .. } = repeated(count.into(), element);
                let natural = size.checked_next_power_of_two().unwrap_or(1);
                plain(size, self.specified(&format!("v{}", 8 * u64::from(size))).unwrap_or(natural), leaves)
            }
            Type::Struct { ref fields, .. } => {
                let is_packed = self.extensions.is_some_and(|extensions| extensions.packed.contains(&id));
                let mut whole = plain(0, 1, 0);
                for field in fields.iter().map(|&field| &self.extents[field as usize]) {
                    let alignment = if is_packed { 1 } else { field.alignment };
                    whole.offsets.push(round_up(whole.size, alignment));
                    whole.size = round_up(whole.size, alignment).saturating_add(field.size);
                    whole.alignment = whole.alignment.max(alignment);
                    whole.leaves = whole.leaves.saturating_add(field.leaves);
                }
                Extent { size: round_up(whole.size, whole.alignment), ..whole }
            }
            _ => {
                let size = self.specified("p").unwrap_or(8);
                plain(size, size, 0)
            }
        }
    }

    pub fn size(&self, ty: TypeId) -> u32 {
        self.extents[ty as usize].size
    }

    pub fn leaf_count(&self, ty: TypeId) -> usize {
        self.extents[ty as usize].leaves
    }

    /// Whether a value of this type is a pointer or a handle, or a struct around one.
    pub fn is_reference(&self, ty: TypeId) -> bool {
        match self.source.ty(ty) {
            Type::Pointer { .. } | Type::Opaque(_) => true,
            Type::Struct { fields, .. } => matches!(fields[..], [only] if self.is_reference(only)),
            _ => false,
        }
    }

    /// An integer or float type, or that of a vector's components.
    pub fn number(&self, ty: TypeId) -> Result<Number> {
        let has_16bit = self.native_16bit || self.extensions.is_none();
        let scalar = match *self.source.ty(ty) {
            Type::Vector(_, element) => return self.number(element),
            Type::Integer(1) => Scalar::Bool,
            Type::Integer(16) if has_16bit => Scalar::U16,
            Type::Integer(bits @ ..=64) => {
                let scalar = if bits > 32 { Scalar::U64 } else { Scalar::U32 };
                return Ok(Number { scalar, bits, size: bits.div_ceil(8) });
            }
            Type::Float(16) => Scalar::F16,
            Type::Float(32) => Scalar::F32,
            Type::Float(64) => Scalar::F64,
            Type::Integer(bits) => return Err(format!("the type i{bits} is not supported")),
            _ => return Err("a pointer, a handle or an aggregate cannot be used as a number".to_owned()),
        };
        let number = Number::of(scalar);
        Ok(if self.native_16bit { number } else { Number { size: number.size.max(4), ..number } })
    }

    /// The type of a part of an aggregate or a vector, and its offset.
    pub fn part(&self, ty: TypeId, index: u32) -> Option<(TypeId, u32)> {
        match self.source.ty(ty) {
            Type::Array(_, element) | Type::Vector(_, element) => {
                Some((*element, index.wrapping_mul(self.size(*element))))
            }
            Type::Struct { fields, .. } => {
                Some((*fields.get(index as usize)?, self.extents[ty as usize].offsets[index as usize]))
            }
            _ => None,
        }
    }

    /// Which of an aggregate's leaves are those of one of its parts.
    pub fn leaves_of_part(&self, ty: TypeId, index: u32) -> Option<std::ops::Range<usize>> {
        let count = self.leaf_count(self.part(ty, index)?.0);
        let first = match self.source.ty(ty) {
            Type::Struct { fields, .. } => fields[..index as usize].iter().map(|&field| self.leaf_count(field)).sum(),
            _ => count.checked_mul(index as usize)?,
        };
        Some(first..first + count).filter(|range| range.end <= self.leaf_count(ty))
    }

    pub fn leaves(&self, ty: TypeId) -> Result<Leaves> {
        if self.leaf_count(ty) > MOST_LEAVES {
            return Err(format!("a value of more than {MOST_LEAVES} scalars is not supported"));
        }
        let mut leaves = Leaves::new();
        self.gather(ty, 0, &mut leaves).map(|()| leaves)
    }

    fn gather(&self, ty: TypeId, offset: u32, leaves: &mut Leaves) -> Result {
        let count = match self.source.ty(ty) {
            Type::Array(..) if self.leaf_count(ty) == 0 => 0,
            Type::Array(count, _) => *count as u32,
            Type::Vector(count, _) => *count,
            Type::Struct { fields, .. } => fields.len() as u32,
            _ => return self.number(ty).map(|number| leaves.push(Leaf { number, offset })),
        };
        let mut parts = (0..count).filter_map(|index| self.part(ty, index));
        parts.try_for_each(|(part, distance)| self.gather(part, offset.wrapping_add(distance), leaves))
    }

    /// The different numbers in a type.
    pub fn numbers_in(&self, ty: TypeId) -> Vec<Number> {
        let (mut pending, mut seen, mut numbers) = (vec![ty], rustc_hash::FxHashSet::default(), Vec::new());
        while let Some(ty) = pending.pop() {
            match self.source.ty(ty) {
                _ if !seen.insert(ty) => {}
                Type::Integer(_) | Type::Float(_) => numbers.extend(self.number(ty)),
                Type::Pointer { .. } => {}
                other => pending.extend(other.parts()),
            }
        }
        numbers
    }
}
