//! Questions about types, and their names in messages.

use crate::checker::Checker;
use crate::numeric::{Basic, Form, Numeric};
use crate::resource::resource_name;
use crate::stage::stream_name;
use crate::tree::{LocalId, Member, NodeObject, Resource, StructId, Type};
use crate::types::Kind;
use smallvec::SmallVec;

impl Checker<'_, '_> {
    pub(crate) fn local_type(&self, id: LocalId) -> Type {
        self.locals[id.index()].ty
    }

    pub(crate) fn struct_id(&self, ty: Type) -> Option<StructId> {
        if let Kind::Struct(id) = self.types.kind(ty) { Some(id) } else { None }
    }

    pub(crate) fn resource(&self, ty: Type) -> Option<Resource> {
        if let Kind::Resource(resource) = self.types.kind(ty) { Some(resource) } else { None }
    }

    /// Whether it is the type of an entry of a heap. Every value of that type is an `ExpressionKind::Heap`.
    pub(crate) fn is_descriptor(&self, ty: Type) -> bool {
        matches!(self.types.kind(ty), Kind::Descriptor { .. })
    }

    pub(crate) fn is_aggregate(&self, ty: Type) -> bool {
        matches!(self.types.kind(ty), Kind::Array { .. } | Kind::Struct(_))
    }

    pub(crate) fn is_unsized(&self, ty: Type) -> bool {
        matches!(self.types.kind(ty), Kind::Array { length: None, .. })
    }

    /// A numeric type, or the integer of an enum.
    pub(crate) fn arithmetic(&self, ty: Type) -> Option<Numeric> {
        match self.types.kind(ty) {
            Kind::Numeric(numeric) => Some(numeric),
            Kind::Enum { underlying, .. } => Some(Numeric { basic: underlying, form: Form::Scalar }),
            _ => None,
        }
    }

    /// As [`Self::arithmetic`], but not for an `enum class`, which converts only by a cast.
    pub(crate) fn implicitly_arithmetic(&self, ty: Type) -> Option<Numeric> {
        if matches!(self.types.kind(ty), Kind::Enum { scoped: true, .. }) { None } else { self.arithmetic(ty) }
    }

    /// The element under all the dimensions of an array, or else the type itself.
    pub(crate) fn innermost(&self, mut ty: Type) -> Type {
        while let Kind::Array { element, .. } = self.types.kind(ty) {
            ty = element;
        }
        ty
    }

    pub(crate) fn is_matrix_or_matrices(&self, ty: Type) -> bool {
        matches!(self.innermost(ty).numeric(), Some(Numeric { form: Form::Matrix(..), .. }))
    }

    pub(crate) fn holds_resources(&self, ty: Type) -> bool {
        match self.types.kind(self.innermost(ty)) {
            Kind::Resource(_) | Kind::Descriptor { .. } | Kind::RayQuery { .. } | Kind::String => true,
            Kind::Node(_) => true,
            Kind::Struct(id) => self.records[id.index()].holds_resources,
            _ => false,
        }
    }

    /// How many scalars and resources an initialiser list gives a type. Each bit-field is one.
    pub(crate) fn leaf_count(&self, ty: Type) -> u64 {
        self.count_with(ty, &|id| self.records[id.index()].leaves)
    }

    /// How many scalars a constant of a type has. A run of bit-fields is one.
    pub(crate) fn stored_count(&self, ty: Type) -> u64 {
        self.count_with(ty, &|id| self.records[id.index()].stored)
    }

    fn count_with(&self, ty: Type, of_struct: &dyn Fn(StructId) -> u64) -> u64 {
        match self.types.kind(ty) {
            Kind::Void => 0,
            Kind::Numeric(numeric) => numeric.count().into(),
            Kind::Array { element, length } => {
                self.count_with(element, of_struct).saturating_mul(length.unwrap_or(0).into())
            }
            Kind::Struct(id) => of_struct(id),
            _ => 1,
        }
    }

    /// The leaves of a type in order, as runs of one type, at most `limit` leaves in all.
    pub(crate) fn leaf_runs(&self, ty: Type, limit: &mut u64, runs: &mut Vec<(Type, u64)>) {
        let mut push = |leaf: Type, count: u64| {
            let count = count.min(*limit);
            *limit -= count;
            match runs.last_mut() {
                Some(last) if last.0 == leaf => last.1 += count,
                _ if count > 0 => runs.push((leaf, count)),
                _ => {}
            }
        };
        let innermost = self.innermost(ty);
        match self.types.kind(innermost) {
            Kind::Numeric(numeric) => push(Type::scalar(numeric.basic), self.leaf_count(ty)),
            Kind::Struct(id) => {
                let repeats = self.leaf_count(ty).checked_div(self.leaf_count(innermost)).unwrap_or(0);
                for field in (0..repeats).flat_map(|_| &self.records[id.index()].fields) {
                    if *limit == 0 {
                        return;
                    }
                    self.leaf_runs(field.ty, limit, runs);
                }
            }
            _ => push(innermost, self.leaf_count(ty)),
        }
    }

    /// The members to step through from a struct to one of its bases, or to itself.
    pub(crate) fn base_path(&self, derived: StructId, base: StructId) -> Option<SmallVec<[u32; 4]>> {
        self.path_through(derived, base, |member| member.is_base)
    }

    /// As [`Self::base_path`], for a struct whose fields are named directly: a base or an anonymous member.
    pub(crate) fn unnamed_path(&self, outer: StructId, inner: StructId) -> Option<SmallVec<[u32; 4]>> {
        self.path_through(outer, inner, |member| member.name.is_empty())
    }

    fn path_through(
        &self,
        outer: StructId,
        inner: StructId,
        is_step: fn(&Member<'_>) -> bool,
    ) -> Option<SmallVec<[u32; 4]>> {
        if outer == inner {
            return Some(SmallVec::new());
        }
        let members = &self.types.structure(outer).members;
        members.iter().zip(0..).filter(|(member, _)| is_step(member)).find_map(|(member, index)| {
            let mut path = self.path_through(self.struct_id(member.ty)?, inner, is_step)?;
            path.insert(0, index);
            Some(path)
        })
    }

    /// The size and alignment in a structured buffer, which is what `sizeof` gives.
    pub(crate) fn size_and_alignment(&self, ty: Type) -> (u64, u64) {
        match self.types.kind(ty) {
            Kind::Array { element, length } => {
                let (size, alignment) = self.size_and_alignment(element);
                (size * u64::from(length.unwrap_or(0)), alignment)
            }
            Kind::Struct(id) => {
                let (end, alignment) = self.records[id.index()].extent;
                (end.next_multiple_of(alignment), alignment)
            }
            Kind::Spirv(id) => {
                (self.types.spirv[id.index()].size.into(), self.types.spirv[id.index()].alignment.into())
            }
            _ => self.arithmetic(ty).map_or((0, 1), |numeric| {
                let bytes = u64::from(numeric.basic.scalar().stored_size(self.options.native_16bit));
                (bytes * u64::from(numeric.count()), bytes)
            }),
        }
    }

    /// The name of a type, as a message spells it.
    pub(crate) fn show(&self, ty: Type) -> String {
        match self.types.kind(ty) {
            Kind::Void => "void".to_owned(),
            Kind::String => "string".to_owned(),
            Kind::Numeric(Numeric { basic, form }) => {
                let basic = if basic == Basic::Float16 { Basic::Half } else { basic };
                match form {
                    Form::Scalar => basic.to_string(),
                    Form::Vector(length) if basic.is_literal() => format!("vector<{basic}, {length}>"),
                    Form::Vector(length) => format!("{basic}{length}"),
                    Form::Matrix(rows, columns) => format!("{basic}{rows}x{columns}"),
                }
            }
            Kind::Enum { number, .. } => self.enumerations[number as usize].name.to_owned(),
            Kind::Array { .. } => {
                let mut text = self.show(self.innermost(ty)) + " ";
                let mut array = ty;
                while let Kind::Array { element, length } = self.types.kind(array) {
                    text += &length.map_or("[]".to_owned(), |length| format!("[{length}]"));
                    array = element;
                }
                text
            }
            Kind::Struct(id) => self.types.structure(id).name.to_owned(),
            Kind::Resource(resource) => match resource.element {
                Some(element) => format!("{}<{}>", resource_name(resource), self.show(element)),
                None => resource_name(resource),
            },
            Kind::Patch { element, length, is_output } => {
                format!("{}Patch<{}, {length}>", if is_output { "Output" } else { "Input" }, self.show(element))
            }
            Kind::Stream { vertex, topology } => format!("{}<{}>", stream_name(topology), self.show(vertex)),
            Kind::RayQuery { flags } => format!("RayQuery<{flags}>"),
            Kind::Node(NodeObject { kind, record: Some(record) }) => format!("{}<{}>", kind.name(), self.show(record)),
            Kind::Node(object) => object.kind.name().to_owned(),
            Kind::Spirv(id) => self.show_spirv_type(id),
            Kind::Descriptor { sampler: true } => "SamplerDescriptorHeap entry".to_owned(),
            Kind::Descriptor { sampler: false } => "ResourceDescriptorHeap entry".to_owned(),
        }
    }
}
