//! Types: making them and taking them apart.

use crate::ffi::{self, Raw, tag};
use crate::handle::{Item, handle};
use crate::{Attribute, Context, Dialect, List};
use hlsl_language::{Keyword, Scalar};
use mlir_sys::*;
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::mem::transmute;

handle! {
    /// An immutable, uniqued type.
    Type(MlirType), mlirTypePrint
}

hlsl_language::keywords! {
    /// The memory that a pointer points into.
    pub enum Space {
        /// A local variable.
        Function = "function",
        /// A global of which each thread has its own: HLSL's `static`.
        Private = "private",
        /// A global that is never written: HLSL's `static const`.
        Constant = "constant",
        Groupshared = "groupshared",
        /// The contents of a resource.
        Resource = "resource",
        /// The payload of an amplification shader, which the group shares, of a mesh shader, which only reads it, or of
        /// a ray-tracing stage.
        Payload = "payload",
        /// The stage's inputs for each vertex, which never change.
        Input = "input",
        /// A mesh shader's outputs, which are only written.
        Output = "output",
        /// What inline SPIR-V declares or points to. Others may read and write it.
        Spirv = "spirv",
        /// A record of a work graph. Other threads may read and write it.
        Record = "record",
    }
}

/// A type, taken apart.
#[derive(Clone, Copy)]
pub enum TypeKind<'c> {
    /// `i1` is [`Scalar::Bool`].
    Scalar(Scalar),
    /// An integer of this many bits, other than `i1`, with no sign: what `dx` computes with.
    Signless(u32),
    Vector {
        length: u32,
        element: Type<'c>,
    },
    Matrix {
        rows: u32,
        columns: u32,
        element: Type<'c>,
    },
    /// A length of `None` is unbounded.
    Array {
        length: Option<u32>,
        element: Type<'c>,
    },
    Struct {
        name: &'c str,
        members: List<'c, Member<'c>>,
    },
    Pointer {
        pointee: Type<'c>,
        space: Space,
    },
    Label,
    /// `!dialect.name<parameters…>`, of `resource`, `dx` or `spirv`.
    Table {
        dialect: Dialect,
        name: &'c str,
        parameters: List<'c, Attribute<'c>>,
    },
    Other,
}

/// A member of a struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member<'c> {
    name: Attribute<'c>,
    pub ty: Type<'c>,
    /// A dictionary.
    decorations: Attribute<'c>,
}

impl<'c> Member<'c> {
    /// A member with named decorations, such as `row_major`.
    pub fn new<'n>(name: &str, ty: Type<'c>, decorations: impl IntoIterator<Item = (&'n str, Attribute<'c>)>) -> Self {
        Self { name: ty.context.text(name), ty, decorations: ty.context.dictionary(decorations) }
    }

    /// The member's name.
    pub fn name(self) -> &'c str {
        self.name.as_text().unwrap_or_default()
    }

    /// The dictionary of all decorations.
    pub fn decorations(self) -> Attribute<'c> {
        self.decorations
    }

    /// One decoration, if the member has it.
    pub fn decoration(self, name: &str) -> Option<Attribute<'c>> {
        self.decorations.entry(name)
    }

    /// The same member with another type.
    pub fn with_type(self, ty: Type<'c>) -> Self {
        Self { ty, ..self }
    }
}

impl<'c> Item<'c> for Member<'c> {
    type Stored = ffi::Member;

    fn load(context: &'c Context, stored: ffi::Member) -> Self {
        Self {
            name: Attribute::load(context, stored.name),
            ty: Type::wrap(context, MlirType { ptr: stored.ty }),
            decorations: Attribute::load(context, stored.decorations),
        }
    }
}

fn tagged_scalar(tag: u32, bits: u32) -> Option<Scalar> {
    Some(match (tag, bits) {
        (tag::SIGNLESS, 1) => Scalar::Bool,
        (tag::SIGNED, 16) => Scalar::I16,
        (tag::SIGNED, 32) => Scalar::I32,
        (tag::SIGNED, 64) => Scalar::I64,
        (tag::UNSIGNED, 16) => Scalar::U16,
        (tag::UNSIGNED, 32) => Scalar::U32,
        (tag::UNSIGNED, 64) => Scalar::U64,
        (tag::FLOAT, 16) => Scalar::F16,
        (tag::FLOAT, 32) => Scalar::F32,
        (tag::FLOAT, 64) => Scalar::F64,
        _ => return None,
    })
}

impl<'c> Type<'c> {
    /// What the type is, and what it is made of.
    #[inline]
    pub fn kind(self) -> TypeKind<'c> {
        let address = self.raw().ptr.addr();
        let cell = &self.context.types.kinds[((address >> 3) ^ (address >> 9)) % REMEMBERED_KINDS];
        // The cache is part of the context that a kind borrows from, and only gives it back for as long.
        match cell.get() {
            Some((known, kind)) if known == address => unsafe { transmute::<TypeKind<'static>, TypeKind<'c>>(kind) },
            _ => {
                let kind = self.decode();
                cell.set(Some((address, unsafe { transmute::<TypeKind<'c>, TypeKind<'static>>(kind) })));
                kind
            }
        }
    }

    #[cold]
    fn decode(self) -> TypeKind<'c> {
        let mut view = std::mem::MaybeUninit::uninit();
        let view: ffi::TypeView = unsafe {
            ffi::hlslTypeView(self.raw(), view.as_mut_ptr());
            view.assume_init()
        };
        let element = || Self::wrap(self.context, MlirType { ptr: view.element });
        let name = || unsafe { ffi::text(view.name) };
        match view.tag {
            tag::SIGNLESS if view.first != 1 => TypeKind::Signless(view.first),
            tag::VECTOR => TypeKind::Vector { length: view.first, element: element() },
            tag::MATRIX => TypeKind::Matrix { rows: view.first, columns: view.second, element: element() },
            tag::ARRAY => TypeKind::Array { length: (view.first != 0).then_some(view.first), element: element() },
            tag::STRUCT => {
                TypeKind::Struct { name: name(), members: unsafe { List::new(self.context, view.items, view.count) } }
            }
            tag::POINTER => Space::from_word(name())
                .map_or(TypeKind::Other, |space| TypeKind::Pointer { pointee: element(), space }),
            tag::LABEL => TypeKind::Label,
            tag::TABLE => TypeKind::Table {
                dialect: Dialect::BUILT_IN[view.first as usize],
                name: name(),
                parameters: unsafe { List::new(self.context, view.items, view.count) },
            },
            _ => tagged_scalar(view.tag, view.first).map_or(TypeKind::Other, TypeKind::Scalar),
        }
    }

    /// The dialect whose verifier judges this type. The built-in types are `hlsl`'s.
    pub(crate) fn dialect(self) -> Dialect {
        if let TypeKind::Table { dialect, .. } = self.kind() { dialect } else { Dialect::Hlsl }
    }

    /// The scalar type that this is. Unlike [`Self::scalar`], it gives nothing for a vector or matrix.
    pub fn as_scalar(self) -> Option<Scalar> {
        if let TypeKind::Scalar(scalar) = self.kind() { Some(scalar) } else { None }
    }

    /// The scalar type of a scalar, vector or matrix.
    pub fn scalar(self) -> Option<Scalar> {
        match self.kind() {
            TypeKind::Scalar(scalar) => Some(scalar),
            TypeKind::Vector { element, .. } | TypeKind::Matrix { element, .. } => element.as_scalar(),
            _ => None,
        }
    }

    /// As [`Self::scalar`], for a type that is known to be a scalar, vector or matrix.
    #[inline]
    #[track_caller]
    pub fn expect_scalar(self) -> Scalar {
        self.scalar().expect("the type is a scalar, vector or matrix")
    }

    /// The same shape (scalar, vector or matrix) of another scalar type.
    pub fn with_scalar(self, scalar: Scalar) -> Self {
        match self.kind() {
            TypeKind::Vector { length, .. } => self.context.vector(scalar, length),
            TypeKind::Matrix { rows, columns, .. } => self.context.matrix(scalar, rows, columns),
            _ => self.context.scalar(scalar),
        }
    }

    /// 1 for a scalar, and the length of a vector.
    pub fn lanes(self) -> Option<u32> {
        match self.kind() {
            TypeKind::Scalar(_) | TypeKind::Signless(_) => Some(1),
            TypeKind::Vector { length, .. } => Some(length),
            _ => None,
        }
    }

    /// How many parts a composite has: a vector's components, a matrix's rows, an array's elements or a struct's
    /// members. Other types, and unbounded arrays, have no count.
    pub fn part_count(self) -> Option<u32> {
        match self.kind() {
            TypeKind::Vector { length, .. } | TypeKind::Matrix { rows: length, .. } => Some(length),
            TypeKind::Array { length, .. } => length,
            TypeKind::Struct { members, .. } => Some(members.len() as u32),
            _ => None,
        }
    }

    /// The type of the part at `index`, if there is one.
    pub fn part(self, index: u32) -> Option<Self> {
        match self.kind() {
            TypeKind::Struct { members, .. } => members.get(index as usize).map(|member| member.ty),
            _ => self.element().filter(|_| self.part_count().is_none_or(|count| index < count)),
        }
    }

    /// The type of each part, in order.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        (0..self.part_count().unwrap_or(0)).filter_map(move |index| self.part(index))
    }

    /// What indexing a vector, matrix or array gives. The row of a matrix with one column is a scalar.
    pub fn element(self) -> Option<Self> {
        match self.kind() {
            TypeKind::Vector { element, .. } | TypeKind::Array { element, .. } => Some(element),
            TypeKind::Matrix { columns, element, .. } => Some(self.context.vector(element.as_scalar()?, columns)),
            _ => None,
        }
    }

    /// The type inside all dimensions of an array, or else this type.
    pub fn without_arrays(self) -> Self {
        if let TypeKind::Array { element, .. } = self.kind() { element.without_arrays() } else { self }
    }

    /// The members, if this is a struct.
    pub fn members(self) -> Option<List<'c, Member<'c>>> {
        if let TypeKind::Struct { members, .. } = self.kind() { Some(members) } else { None }
    }

    /// The members of a struct, in order. Other types have none.
    pub fn each_member(self) -> impl Iterator<Item = Member<'c>> + Clone {
        self.members().into_iter().flat_map(List::iter)
    }

    /// The name, if this is a struct.
    pub fn struct_name(self) -> Option<&'c str> {
        if let TypeKind::Struct { name, .. } = self.kind() { Some(name) } else { None }
    }

    /// What a pointer points to.
    pub fn pointee(self) -> Option<Self> {
        if let TypeKind::Pointer { pointee, .. } = self.kind() { Some(pointee) } else { None }
    }

    /// The memory that a pointer points into.
    pub fn space(self) -> Option<Space> {
        if let TypeKind::Pointer { space, .. } = self.kind() { Some(space) } else { None }
    }

    /// How many scalars (or other values with no parts) are inside, at any depth.
    pub fn scalar_count(self) -> u64 {
        match self.kind() {
            TypeKind::Vector { length, .. } => length.into(),
            TypeKind::Matrix { rows, columns, .. } => u64::from(rows) * u64::from(columns),
            TypeKind::Array { length, element } => element.scalar_count().saturating_mul(length.unwrap_or(0).into()),
            TypeKind::Struct { members, .. } => {
                members.iter().fold(0, |count, member| count.saturating_add(member.ty.scalar_count()))
            }
            _ => 1,
        }
    }

    /// How many scalars of a composite come before one of its parts.
    pub fn scalars_before(self, part: u32) -> u64 {
        match self.members() {
            Some(members) => members.iter().take(part as usize).map(|member| member.ty.scalar_count()).sum(),
            None => self.element().map_or(0, Self::scalar_count) * u64::from(part),
        }
    }

    /// Whether `test` holds for this type or for any part of it, at any depth.
    pub fn contains(self, test: &impl Fn(Self) -> bool) -> bool {
        test(self)
            || match self.kind() {
                TypeKind::Vector { element, .. } | TypeKind::Matrix { element, .. } => test(element),
                TypeKind::Array { element, .. } => element.contains(test),
                TypeKind::Struct { members, .. } => members.iter().any(|member| member.ty.contains(test)),
                _ => false,
            }
    }

    /// Whether this is a resource handle, or an object of a work graph.
    pub fn is_handle(self) -> bool {
        matches!(self.kind(), TypeKind::Table { dialect: Dialect::Resource, .. })
    }
}

const REMEMBERED_KINDS: usize = 64;

/// Asking MLIR for a type costs a hash and a lock, so the common ones are remembered.
pub(crate) struct TypeCache {
    /// By scalar type, and by length less one.
    vectors: [[Cell<Option<MlirType>>; 4]; Scalar::ALL.len()],
    pointers: RefCell<FxHashMap<(Raw, Space), MlirType>>,
    label: Cell<Option<MlirType>>,
    /// Recent answers of [`Type::kind`], by the type's address.
    kinds: [Cell<Option<(usize, TypeKind<'static>)>>; REMEMBERED_KINDS],
}

impl Default for TypeCache {
    fn default() -> Self {
        let (vectors, pointers, label) = Default::default();
        Self { vectors, pointers, label, kinds: std::array::from_fn(|_| Cell::new(None)) }
    }
}

impl Context {
    fn cached(&self, cell: &Cell<Option<MlirType>>, make: impl FnOnce() -> MlirType) -> Type<'_> {
        let raw = cell.get().unwrap_or_else(make);
        cell.set(Some(raw));
        Type::wrap(self, raw)
    }

    /// The type of one scalar.
    pub fn scalar(&self, scalar: Scalar) -> Type<'_> {
        self.cached(&self.types.vectors[scalar.index()][0], || unsafe {
            match scalar {
                Scalar::Bool => mlirIntegerTypeGet(self.raw, 1),
                Scalar::F16 => mlirF16TypeGet(self.raw),
                Scalar::F32 => mlirF32TypeGet(self.raw),
                Scalar::F64 => mlirF64TypeGet(self.raw),
                _ if scalar.is_signed_integer() => mlirIntegerTypeSignedGet(self.raw, scalar.bits()),
                _ => mlirIntegerTypeUnsignedGet(self.raw, scalar.bits()),
            }
        })
    }

    /// An integer with no sign. That of one bit is [`Scalar::Bool`].
    pub fn signless(&self, bits: u32) -> Type<'_> {
        Type::wrap(self, unsafe { mlirIntegerTypeGet(self.raw, bits) })
    }

    /// A vector, or the scalar itself if the length is 1.
    pub fn vector(&self, scalar: Scalar, length: u32) -> Type<'_> {
        assert!(length > 0, "a vector has components");
        let element = self.scalar(scalar);
        let make = || unsafe { mlirVectorTypeGet(1, &i64::from(length), element.raw()) };
        match self.types.vectors[scalar.index()].get(length as usize - 1) {
            Some(cell) => self.cached(cell, make),
            None => Type::wrap(self, make()),
        }
    }

    /// `!hlsl.matrix`.
    pub fn matrix(&self, scalar: Scalar, rows: u32, columns: u32) -> Type<'_> {
        Type::wrap(self, unsafe { ffi::hlslMatrixTypeGet(rows, columns, self.scalar(scalar).raw()) })
    }

    /// A length of `None` is unbounded.
    pub fn array<'c>(&'c self, element: Type<'c>, length: Option<u32>) -> Type<'c> {
        assert!(length != Some(0), "an array has elements");
        Type::wrap(self, unsafe { ffi::hlslArrayTypeGet(length.unwrap_or(0), element.raw()) })
    }

    /// `!hlsl.struct`. Two with the same name and members are one type.
    pub fn structure<'c>(&'c self, name: &str, members: impl IntoIterator<Item = Member<'c>>) -> Type<'c> {
        let members: Vec<_> = (members.into_iter())
            .map(|member| ffi::Member {
                name: member.name.raw().ptr,
                ty: member.ty.raw().ptr,
                decorations: member.decorations.raw().ptr,
            })
            .collect();
        Type::wrap(self, unsafe { ffi::hlslStructTypeGet(self.text(name).raw(), members.as_ptr(), members.len()) })
    }

    /// `!hlsl.ptr`.
    pub fn pointer<'c>(&'c self, pointee: Type<'c>, space: Space) -> Type<'c> {
        let make = || unsafe { ffi::hlslPointerTypeGet(pointee.raw(), self.text(space.word()).raw()) };
        Type::wrap(self, *self.types.pointers.borrow_mut().entry((pointee.raw().ptr, space)).or_insert_with(make))
    }

    /// The type of the label of a `loop`, `switch` or `scope`.
    pub fn label(&self) -> Type<'_> {
        self.cached(&self.types.label, || unsafe { ffi::hlslLabelTypeGet(self.raw) })
    }

    /// `!dialect.name<parameters…>`. A parameter is a type, an integer, a text or a list of those.
    pub fn table_type<'c>(
        &'c self,
        dialect: Dialect,
        name: &str,
        parameters: impl IntoIterator<Item = Attribute<'c>>,
    ) -> Type<'c> {
        let number = Dialect::BUILT_IN.iter().position(|&other| other == dialect).filter(|_| dialect != Dialect::Hlsl);
        let number = number.expect("the types of `hlsl` are declared in Types.td, and an extension has none");
        let parameters = self.list(parameters);
        Type::wrap(self, unsafe { ffi::hlslTableTypeGet(number as u32, self.text(name).raw(), parameters.raw()) })
    }
}
