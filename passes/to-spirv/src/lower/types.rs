//! The SPIR-V type of each HLSL type: as a value, and as it lies in a buffer.
//!
//! An HLSL row is a SPIR-V column, so indexing stays indexing, and `row_major` is `ColMajor`. A matrix with one row or
//! one column is a vector, and one that is not of floats is an array of vectors.

use super::Lowering;
use hlsl_ir::inline_spirv::{InlineType, TypeOperand};
use hlsl_ir::{Context, Member, Result, Type, TypeKind};
use hlsl_language::{Options, Scalar, Target};
use hlsl_resource_dialect::{Layout, Place, Rules};
use hlsl_spirv_dialect::{Annotation, SpirvType, Storage, StructMember};
use rustc_hash::FxHashMap;
use spirv::Decoration;
use std::cell::RefCell;

pub(super) type Decorations<'c> = Vec<Annotation<'c, Decoration>>;

pub(super) struct Types<'c> {
    context: &'c Context,
    native_16bit: bool,
    /// For storage buffers and push constants, and then for uniform buffers.
    layouts: [Layout<'c>; 2],
    values: RefCell<FxHashMap<Type<'c>, Type<'c>>>,
    stored: RefCell<FxHashMap<(Place<'c>, bool), Type<'c>>>,
    pointers: FxHashMap<(Storage, Type<'c>), Type<'c>>,
}

/// Whether a matrix is the same as its one row, so that a step to the row goes nowhere.
pub(super) fn is_single_row(ty: Type<'_>) -> bool {
    matches!(ty.kind(), TypeKind::Matrix { rows: 1, .. })
}

/// Whether a matrix is stored as an array of its HLSL columns. Only `OpTypeMatrix` can hide that.
pub(super) fn is_transposed(place: Place<'_>) -> bool {
    let is_float = place.ty.scalar().is_some_and(Scalar::is_float);
    matches!(place.ty.kind(), TypeKind::Matrix { rows: 2.., columns: 2.., .. }) && !is_float && !place.row_major
}

impl<'c> Types<'c> {
    pub fn new(context: &'c Context, options: &Options) -> Self {
        let layout = |uniform| Layout::new(Rules::vulkan(options.vulkan.layout, uniform), Target::Spirv, options);
        let (values, stored, pointers) = Default::default();
        Self {
            context,
            native_16bit: options.native_16bit,
            layouts: [false, true].map(layout),
            values,
            stored,
            pointers,
        }
    }

    pub fn layout(&self, uniform: bool) -> &Layout<'c> {
        &self.layouts[usize::from(uniform)]
    }

    pub fn pointer(&mut self, storage: Storage, pointee: Type<'c>) -> Type<'c> {
        *self.pointers.entry((storage, pointee)).or_insert_with(|| storage.pointer(pointee))
    }

    /// Minimum precision is 32 bits, with a decoration.
    pub fn scalar(&self, scalar: Scalar) -> Scalar {
        match scalar {
            _ if self.native_16bit => scalar,
            scalar => widened(scalar),
        }
    }

    pub fn is_relaxed(&self, ty: Type<'c>) -> bool {
        ty.without_arrays().scalar().is_some_and(|scalar| self.scalar(scalar) != scalar)
    }

    /// `None` for a type that holds a handle or a pointer.
    fn value(&self, ty: Type<'c>) -> Option<Type<'c>> {
        if let Some(&known) = self.values.borrow().get(&ty) {
            return Some(known);
        }
        let view = match ty.kind() {
            TypeKind::Array { length, element } => {
                SpirvType::Array { element: self.value(element)?, length, stride: None }
            }
            TypeKind::Struct { name, members } => {
                let members = members.iter().map(|member| Some(self.member_of_value(member, self.value(member.ty)?)));
                SpirvType::Struct { name, decorations: Vec::new(), members: members.collect::<Option<_>>()? }
            }
            _ if let Some(inline) = InlineType::of(ty) => self.inline(inline)?,
            _ => self.numeric(ty, self.scalar(ty.scalar()?)),
        };
        let lowered = view.ty(self.context);
        self.values.borrow_mut().insert(ty, lowered);
        Some(lowered)
    }

    fn inline(&self, mut inline: InlineType<'c>) -> Option<SpirvType<'c>> {
        for operand in &mut inline.operands {
            if let TypeOperand::Type(ty) | TypeOperand::Constant(ty, _) = operand {
                *ty = self.value(*ty)?;
            }
        }
        // The layout is in the decorations from here on.
        Some(SpirvType::Inline(InlineType { size: 0, alignment: 1, ..inline }))
    }

    fn numeric(&self, ty: Type<'c>, scalar: Scalar) -> SpirvType<'c> {
        match ty.kind() {
            TypeKind::Matrix { rows: rows @ 2.., columns: columns @ 2.., .. } => {
                let row = self.context.vector(scalar, columns);
                match scalar.is_float() {
                    true => SpirvType::Matrix { column: row, count: rows },
                    false => SpirvType::Array { element: row, length: Some(rows), stride: None },
                }
            }
            _ => SpirvType::Vector { scalar, length: ty.scalar_count() as u32 },
        }
    }

    /// A struct with semantics is only a copy of stage variables, which have the members' decorations.
    fn member_of_value(&self, member: Member<'c>, ty: Type<'c>) -> StructMember<'c> {
        let is_copy = member.decoration(hlsl_dialect::decoration::SEMANTIC).is_some();
        self.member(if is_copy { Member::new(member.name(), member.ty, []) } else { member }, ty, Vec::new())
    }

    fn member(&self, member: Member<'c>, ty: Type<'c>, mut decorations: Decorations<'c>) -> StructMember<'c> {
        decorations.extend(self.is_relaxed(member.ty).then(|| Annotation::new(Decoration::RelaxedPrecision, &[])));
        super::inline::decorate(&mut decorations, member.decoration(hlsl_dialect::decoration::SPIRV));
        StructMember { name: member.name(), ty, decorations }
    }

    /// The type, with its layout, of what is stored in a uniform buffer or else in a storage buffer.
    pub fn stored(&self, place: Place<'c>, uniform: bool) -> Type<'c> {
        if let Some(&known) = self.stored.borrow().get(&(place, uniform)) {
            return known;
        }
        let view = match place.ty.kind() {
            TypeKind::Array { length, element } => {
                self.stored_array(Place::new(element, place.row_major), length, uniform)
            }
            TypeKind::Struct { name, .. } => {
                SpirvType::Struct { name, decorations: Vec::new(), members: self.stored_members(place.ty, uniform) }
            }
            _ if let Some(inline) = InlineType::of(place.ty).and_then(|inline| self.inline(inline)) => inline,
            _ => self.stored_numeric(place, uniform),
        };
        let lowered = view.ty(self.context);
        self.stored.borrow_mut().insert((place, uniform), lowered);
        lowered
    }

    pub fn stored_array(&self, element: Place<'c>, length: Option<u32>, uniform: bool) -> SpirvType<'c> {
        let stride = Some(super::placement::array_stride(self.layout(uniform), element));
        SpirvType::Array { element: self.stored(element, uniform), length, stride }
    }

    pub fn stored_members(&self, structure: Type<'c>, uniform: bool) -> Vec<StructMember<'c>> {
        let lower = |(member, index)| {
            let (offset, place) = self.layout(uniform).member(structure, index);
            self.member(member, self.stored(place, uniform), self.placement(offset, place, uniform))
        };
        structure.each_member().zip(0..).map(lower).collect()
    }

    /// The decorations that say where a member is, and how any matrices in it lie.
    pub fn placement(&self, offset: u32, place: Place<'c>, uniform: bool) -> Decorations<'c> {
        let mut decorations = vec![Annotation::new(Decoration::Offset, &[offset])];
        let inner = Place::new(place.ty.without_arrays(), place.row_major);
        let is_matrix =
            inner.ty.scalar().is_some_and(|scalar| matches!(self.numeric(inner.ty, scalar), SpirvType::Matrix { .. }));
        if let Some(stride) = is_matrix.then(|| self.layout(uniform).matrix_stride(inner)).flatten() {
            decorations.push(Annotation::new(Decoration::MatrixStride, &[stride]));
            decorations
                .push(Annotation::new(if place.row_major { Decoration::ColMajor } else { Decoration::RowMajor }, &[]));
        }
        decorations
    }

    fn stored_numeric(&self, place: Place<'c>, uniform: bool) -> SpirvType<'c> {
        let scalar = place
            .ty
            .scalar()
            .filter(|&scalar| scalar != Scalar::Bool)
            .map_or(Scalar::U32, |scalar| self.scalar(scalar));
        match (self.numeric(place.ty, scalar), place.ty.kind(), self.layout(uniform).matrix_stride(place)) {
            (matrix @ SpirvType::Matrix { .. }, ..) => matrix,
            // Direct3D's constant buffers also spread a single row or column over several registers.
            (_, TypeKind::Matrix { rows, columns, .. }, stride @ Some(_)) => {
                let (length, lanes) = if place.row_major { (rows, columns) } else { (columns, rows) };
                SpirvType::Array { element: self.context.vector(scalar, lanes), length: Some(length), stride }
            }
            (vector, ..) => vector,
        }
    }
}

/// The type of 32 bits for one of 16.
pub(super) fn widened(scalar: Scalar) -> Scalar {
    match scalar {
        Scalar::I16 => Scalar::I32,
        Scalar::U16 => Scalar::U32,
        Scalar::F16 => Scalar::F32,
        _ => scalar,
    }
}

impl<'c> Lowering<'c, '_> {
    /// The type of a value.
    pub fn ty(&self, ty: Type<'c>) -> Result<Type<'c>> {
        self.types.value(ty).ok_or_else(|| self.error(format!("SPIR-V cannot keep a {ty} in a value or a variable")))
    }

    pub fn result_type(&self, op: hlsl_ir::Op<'c>) -> Result<Type<'c>> {
        self.ty(op.value().ty())
    }
}
