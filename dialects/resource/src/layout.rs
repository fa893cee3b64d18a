//! The layout engine: where each part of a value lies in memory. Both targets, and reflection, ask it.

use crate::Handle;
use hlsl_ir::inline_spirv::InlineType;
use hlsl_ir::{Member, Type, TypeKind};
use hlsl_language::{Options, Scalar, Target, VulkanLayout};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::RefCell;
use std::rc::Rc;

/// The decorations of a struct's members that bear on layout.
pub mod decoration {
    /// A unit: the matrix, or the matrices of the array, are stored row by row, and not column by column.
    pub const ROW_MAJOR: &str = "row_major";
    /// An integer: the offset in bytes that `packoffset` or `register(cN)` gives. Only constant blocks heed it.
    pub const PACK_OFFSET: &str = "pack_offset";
    /// An integer: the offset in bytes that `[[vk::offset]]` gives. Only SPIR-V heeds it.
    pub const VULKAN_OFFSET: &str = "vulkan_offset";
}

/// The size of a constant buffer's register, and of the vector to which std140 rounds.
const REGISTER: u32 = 16;

/// A way to place values in memory. `docs/layouts.md` says which buffers have which.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rules {
    /// Direct3D's constant buffers. Elements, structs and matrix vectors start a register, no vector crosses the end
    /// of one, and what follows may use the rest of the last.
    ConstantBuffer,
    /// Direct3D's structured and byte-address buffers, which are laid out as in C.
    Structured,
    Std140,
    Std430,
    /// As [`Self::Std140`], but a vector is aligned as its components are unless it would cross a multiple of 16.
    RelaxedStd140,
    /// As [`Self::Std430`], relaxed in the same way.
    RelaxedStd430,
    /// `VK_EXT_scalar_block_layout`: as [`Self::Structured`], but what follows a struct may use its tail padding.
    Scalar,
}

impl Rules {
    /// Vulkan's rules for uniform buffers, or else for storage buffers and push constants.
    pub fn vulkan(layout: VulkanLayout, uniform: bool) -> Self {
        match (layout, uniform) {
            (VulkanLayout::Relaxed, true) => Self::RelaxedStd140,
            (VulkanLayout::Relaxed, false) => Self::RelaxedStd430,
            (VulkanLayout::OpenGl, true) => Self::Std140,
            (VulkanLayout::OpenGl, false) => Self::Std430,
            (VulkanLayout::DirectX, true) => Self::ConstantBuffer,
            (VulkanLayout::DirectX, false) => Self::Structured,
            (VulkanLayout::Scalar, _) => Self::Scalar,
        }
    }

    fn aligns_vectors(self) -> bool {
        matches!(self, Self::Std140 | Self::Std430 | Self::RelaxedStd140 | Self::RelaxedStd430)
    }

    fn packs_vectors_in_registers(self) -> bool {
        matches!(self, Self::ConstantBuffer | Self::RelaxedStd140 | Self::RelaxedStd430)
    }

    /// The least alignment of an array, a matrix or a struct.
    fn aggregate_alignment(self) -> u32 {
        if matches!(self, Self::ConstantBuffer | Self::Std140 | Self::RelaxedStd140) { REGISTER } else { 1 }
    }
}

/// In bytes. A size too great for 32 bits is `u32::MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub size: u32,
    pub alignment: u32,
}

/// A type as it is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place<'c> {
    pub ty: Type<'c>,
    /// Whether a matrix, or the matrices of an array, are stored row by row.
    pub row_major: bool,
    /// For the row of a matrix that is stored column by column, the bytes between its components.
    component_stride: Option<u32>,
}

impl<'c> Place<'c> {
    /// A whole value, with the orientation of any matrices that it is.
    pub fn new(ty: Type<'c>, row_major: bool) -> Self {
        Self { ty, row_major, component_stride: None }
    }

    /// A member of a struct, oriented as it is decorated.
    pub fn of_member(member: Member<'c>) -> Self {
        Self::new(member.ty, member.decoration(decoration::ROW_MAJOR).is_some())
    }

    /// The element of a structured buffer, or the struct of a constant block.
    pub fn of_element(handle: Handle<'c>) -> Option<Self> {
        handle.element.map(|element| Self::new(element, handle.row_major))
    }
}

struct StructLayout<'c> {
    extent: Extent,
    members: Vec<(u32, Place<'c>)>,
}

/// One set of rules, for one target. It remembers the structs that it has laid out, so keep it for a whole pass.
pub struct Layout<'c> {
    rules: Rules,
    target: Target,
    native_16bit: bool,
    structs: RefCell<FxHashMap<Type<'c>, Rc<StructLayout<'c>>>>,
}

fn round_up(offset: u32, alignment: u32) -> u32 {
    offset.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}

impl<'c> Layout<'c> {
    /// The target decides which of the members' decorations count.
    pub fn new(rules: Rules, target: Target, options: &Options) -> Self {
        Self { rules, target, native_16bit: options.native_16bit, structs: RefCell::default() }
    }

    /// The rules that it was made with.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Notes that a struct is that of a `cbuffer`, `tbuffer` or `$Globals`. In DXIL, the members of such a block that
    /// have minimum precision share no register with those that do not. Call it before asking about the struct.
    pub fn declare_block(&self, structure: Type<'c>) {
        if self.target == Target::Dxil && !self.native_16bit {
            self.remember(structure, true);
        }
    }

    /// The [bytes](Scalar::stored_size) that a scalar takes.
    pub fn scalar_size(&self, scalar: Scalar) -> u32 {
        scalar.stored_size(self.native_16bit)
    }

    /// The size and alignment of a type.
    pub fn extent(&self, place: Place<'c>) -> Extent {
        match place.ty.kind() {
            TypeKind::Array { length, element } => {
                self.repeated(self.extent(Place::new(element, place.row_major)), length.unwrap_or(0))
            }
            TypeKind::Struct { .. } => self.structure(place.ty).extent,
            _ if let Some(InlineType { size, alignment, .. }) = InlineType::of(place.ty) => Extent { size, alignment },
            _ => match self.vectors(place) {
                (_, 0) => Extent { size: 0, alignment: 1 },
                (vector, 1) => vector,
                (vector, count) => self.repeated(vector, count),
            },
        }
    }

    /// The bytes from one value to the next in an array of them, or in a structured buffer.
    pub fn stride(&self, element: Place<'c>) -> u32 {
        self.stride_of(self.extent(element))
    }

    /// The bytes between the rows of a matrix that is stored row by row, or else between its columns.
    /// `None` if it is stored as a single vector.
    pub fn matrix_stride(&self, matrix: Place<'c>) -> Option<u32> {
        let (vector, count) = self.vectors(matrix);
        (count > 1).then(|| self.stride_of(vector))
    }

    /// The offset of a struct's member.
    #[track_caller]
    pub fn member(&self, structure: Type<'c>, index: u32) -> (u32, Place<'c>) {
        self.structure(structure).members[index as usize]
    }

    /// The bytes between the elements of an array, the rows of a matrix or the components of a vector.
    #[track_caller]
    pub fn element(&self, place: Place<'c>) -> (u32, Place<'c>) {
        let element = Place::new(place.ty.element().expect("the type has elements"), place.row_major);
        let scalar = || element.ty.scalar().map_or(0, |scalar| self.scalar_size(scalar));
        match place.ty.kind() {
            TypeKind::Matrix { columns, .. } => match self.matrix_stride(place) {
                None => (columns * scalar(), element),
                Some(stride) if place.row_major => (stride, element),
                Some(stride) => (scalar(), Place { component_stride: Some(stride), ..element }),
            },
            TypeKind::Vector { .. } => (place.component_stride.unwrap_or_else(scalar), Place::new(element.ty, false)),
            _ => (self.stride(element), element),
        }
    }

    /// The offset of the part at `index` of any composite.
    pub fn part(&self, place: Place<'c>, index: u32) -> (u32, Place<'c>) {
        if place.ty.members().is_some() {
            return self.member(place.ty, index);
        }
        let (stride, element) = self.element(place);
        (stride.saturating_mul(index), element)
    }

    /// The offset of each scalar of a scalar, vector or matrix, row by row.
    pub fn scalar_offsets(&self, place: Place<'c>) -> SmallVec<[u32; 16]> {
        let Some(count) = place.ty.part_count() else { return smallvec::smallvec![0] };
        let (stride, element) = self.element(place);
        let inner = self.scalar_offsets(element);
        (0..count).flat_map(|index| inner.iter().map(move |offset| index * stride + offset)).collect()
    }

    /// A scalar, vector or matrix as a number of equal vectors.
    fn vectors(&self, place: Place<'c>) -> (Extent, u32) {
        let (length, count) = match place.ty.kind() {
            // Vulkan has no matrix with a single row or column, and takes a vector for it.
            TypeKind::Matrix { rows, columns, .. } if rows.min(columns) == 1 && self.rules != Rules::ConstantBuffer => {
                (rows * columns, 1)
            }
            TypeKind::Matrix { rows, columns, .. } if place.row_major => (columns, rows),
            TypeKind::Matrix { rows, columns, .. } => (rows, columns),
            _ => place.ty.lanes().map_or((1, 0), |length| (length, 1)),
        };
        let scalar = place.ty.scalar().map_or(4, |scalar| self.scalar_size(scalar));
        let alignment = if self.rules.aligns_vectors() { scalar * length.next_power_of_two() } else { scalar };
        (Extent { size: scalar * length, alignment }, count)
    }

    fn stride_of(&self, element: Extent) -> u32 {
        round_up(element.size, element.alignment.max(self.rules.aggregate_alignment()))
    }

    fn repeated(&self, element: Extent, count: u32) -> Extent {
        if element.size == 0 {
            return element;
        }
        let stride = self.stride_of(element);
        let unused_tail = if self.rules == Rules::ConstantBuffer { stride - element.size } else { 0 };
        let size = stride.checked_mul(count).map_or(u32::MAX, |size| size.saturating_sub(unused_tail));
        Extent { size, alignment: element.alignment.max(self.rules.aggregate_alignment()) }
    }

    fn structure(&self, ty: Type<'c>) -> Rc<StructLayout<'c>> {
        if let Some(known) = self.structs.borrow().get(&ty) {
            return Rc::clone(known);
        }
        self.remember(ty, false)
    }

    fn remember(&self, ty: Type<'c>, is_block: bool) -> Rc<StructLayout<'c>> {
        let layout = Rc::new(self.lay_out(ty.each_member(), is_block));
        self.structs.borrow_mut().insert(ty, Rc::clone(&layout));
        layout
    }

    fn lay_out(&self, members: impl Iterator<Item = Member<'c>> + Clone, is_block: bool) -> StructLayout<'c> {
        let number = |member: Member<'c>, name| member.decoration(name)?.as_number();
        let end_of = |member, offset: u32| offset.saturating_add(self.extent(Place::of_member(member)).size);
        // Members that are not placed by hand come after all that are.
        let packed_end =
            members.clone().filter_map(|member| Some(end_of(member, number(member, decoration::PACK_OFFSET)?)));
        let mut next = packed_end.max().unwrap_or(0);
        let mut extent = Extent { size: 0, alignment: 1 };
        let mut placed = Vec::new();
        let mut after_minimum_precision = false;
        for member in members {
            let place = Place::of_member(member);
            let own = self.extent(place);
            let vulkan = number(member, decoration::VULKAN_OFFSET).filter(|_| self.target == Target::Spirv);
            let offset = match (vulkan, number(member, decoration::PACK_OFFSET)) {
                (None, Some(packed)) => packed,
                _ => {
                    // As in DXC, an array leaves the precision as it was, and a struct counts as full precision.
                    if is_block && own.size > 0 && !matches!(member.ty.kind(), TypeKind::Array { .. }) {
                        let minimum = member.ty.scalar().is_some_and(|scalar| scalar.bits() == 16);
                        if std::mem::replace(&mut after_minimum_precision, minimum) != minimum {
                            next = round_up(next, REGISTER);
                        }
                    }
                    let offset = vulkan.unwrap_or_else(|| self.first_fit(next, place, own));
                    next = offset.saturating_add(own.size);
                    offset
                }
            };
            extent.size = extent.size.max(offset.saturating_add(own.size));
            extent.alignment = extent.alignment.max(own.alignment);
            placed.push((offset, place));
        }
        if extent.size > 0 || self.rules != Rules::ConstantBuffer {
            extent.alignment = extent.alignment.max(self.rules.aggregate_alignment());
        }
        if !matches!(self.rules, Rules::ConstantBuffer | Rules::Scalar) {
            extent.size = round_up(extent.size, extent.alignment);
        }
        StructLayout { extent, members: placed }
    }

    /// The first offset from `start` at which a member may lie.
    fn first_fit(&self, start: u32, place: Place<'c>, extent: Extent) -> u32 {
        let vector =
            place.ty.scalar().filter(|_| self.rules.packs_vectors_in_registers() && self.vectors(place).1 == 1);
        let Some(scalar) = vector else { return round_up(start, extent.alignment) };
        // DXC relaxes the alignment of vectors only up to 32-bit components.
        let scalar = self.scalar_size(scalar);
        let offset = round_up(start, if scalar <= 4 { scalar } else { extent.alignment });
        if offset % REGISTER + extent.size > REGISTER { round_up(offset, REGISTER) } else { offset }
    }
}
