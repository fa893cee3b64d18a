//! The types of the source, described as DXC describes them, since debuggers know vectors and matrices by those names.

use super::scopes::Describer;
use crate::bitcode::nodes::{Kind, Link};
use hlsl_ir::debug::parts_within;
use hlsl_ir::{Type, TypeKind};
use hlsl_language::{Keyword, Scalar};

/// DWARF's tags.
mod tag {
    pub(super) const ARRAY: u64 = 0x01;
    pub(super) const CLASS: u64 = 0x02;
    pub(super) const MEMBER: u64 = 0x0d;
    pub(super) const STRUCT: u64 = 0x13;
    pub(super) const TYPEDEF: u64 = 0x16;
    pub(super) const BASE: u64 = 0x24;
    pub(super) const TEMPLATE_VALUE: u64 = 0x30;
}

const PUBLIC: u64 = 3;

/// The scalar that a type is. One with no sign, as memory of `dx` has, is taken as unsigned.
pub(super) fn scalar_of(ty: Type<'_>) -> Option<Scalar> {
    ty.as_scalar().or_else(|| hlsl_dx_dialect::stored_scalar(ty))
}

/// Layouts, in bits. They are as in C, and a scalar takes the room that it takes in memory.
impl<'c> Describer<'_, 'c> {
    /// The size and the alignment.
    pub fn extent(&mut self, ty: Type<'c>) -> (u64, u64) {
        if let Some(element) = ty.element() {
            let (size, alignment) = self.extent(element);
            (size.saturating_mul(ty.part_count().unwrap_or(0).into()), alignment)
        } else if ty.members().is_some() {
            let (offsets, alignment) = self.member_offsets(ty);
            (offsets[offsets.len() - 1], *alignment)
        } else {
            let least = if self.options.native_16bit { 16 } else { 32 };
            let size = scalar_of(ty).filter(|&scalar| scalar != Scalar::Bool).map_or(32, |it| it.bits().max(least));
            (size.into(), size.into())
        }
    }

    /// Where each member starts and then where the struct ends, and its alignment.
    fn member_offsets(&mut self, ty: Type<'c>) -> &(Vec<u64>, u64) {
        if !self.layouts.contains_key(&ty) {
            let round_up = |end: u64, alignment| end.checked_next_multiple_of(alignment).unwrap_or(end);
            let (mut offsets, mut end, mut most) = (Vec::new(), 0, 8);
            for member in ty.parts() {
                let (size, alignment) = self.extent(member);
                offsets.push(round_up(end, alignment));
                (end, most) = (round_up(end, alignment).saturating_add(size), most.max(alignment));
            }
            offsets.push(round_up(end, most));
            self.layouts.insert(ty, (offsets, most));
        }
        &self.layouts[&ty]
    }

    /// Where one of a type's scalars starts, and its type.
    pub fn offset(&mut self, ty: Type<'c>, scalar: u64) -> (u64, Type<'c>) {
        let Some((index, part, start)) = parts_within(ty, scalar..scalar + 1).next() else { return (0, ty) };
        let before = match ty.members() {
            Some(_) => self.member_offsets(ty).0[index as usize],
            None => self.extent(part).0.saturating_mul(index.into()),
        };
        let (inside, scalar) = self.offset(part, scalar - start);
        (before.saturating_add(inside), scalar)
    }

    /// The size that a type's node states. A number of minimum precision does not fill its room.
    pub fn size(&mut self, ty: Type<'c>) -> u64 {
        scalar_of(ty).filter(|&scalar| scalar != Scalar::Bool).map_or_else(|| self.extent(ty).0, |it| it.bits().into())
    }
}

impl<'c> Describer<'_, 'c> {
    pub fn ty(&mut self, ty: Type<'c>) -> Link {
        if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        let node = match (ty.kind(), scalar_of(ty)) {
            (_, Some(scalar)) => self.basic_type(scalar, ty),
            (TypeKind::Vector { length, element }, _) => {
                let names = "xyzw".chars().take(length as usize).map(String::from).collect();
                self.numeric_class(ty, element, "vector", &[("element_count", length)], names)
            }
            (TypeKind::Matrix { rows, columns, element }, _) => {
                let names =
                    (0..rows * columns).map(|at| format!("_{}{}", at / columns + 1, at % columns + 1)).collect();
                self.numeric_class(ty, element, "matrix", &[("row_count", rows), ("col_count", columns)], names)
            }
            (TypeKind::Array { .. }, _) => self.array_type(ty),
            (TypeKind::Struct { name, members }, _) => {
                let offsets = self.member_offsets(ty).0.clone();
                let members = members.iter().zip(offsets).map(|(member, offset)| (member.name(), member.ty, offset));
                self.composite_type(tag::STRUCT, name, ty, members, 0)
            }
            (TypeKind::Table { name, .. }, _) => self.composite_type(tag::CLASS, name, ty, [].into_iter(), 0),
            _ => 0,
        };
        *self.types.entry(ty).or_insert(node)
    }

    fn scalar_name(&self, scalar: Scalar) -> &'static str {
        match scalar {
            _ if self.options.native_16bit => scalar.word(),
            Scalar::I16 => "min16int",
            Scalar::U16 => "min16uint",
            Scalar::F16 => "min16float",
            _ => scalar.word(),
        }
    }

    fn basic_type(&mut self, scalar: Scalar, ty: Type<'c>) -> Link {
        const BOOLEAN: u64 = 2;
        const FLOAT: u64 = 4;
        const SIGNED: u64 = 5;
        const UNSIGNED: u64 = 7;

        let encoding = match scalar {
            Scalar::Bool => BOOLEAN,
            _ if scalar.is_float() => FLOAT,
            _ if scalar.is_signed_integer() => SIGNED,
            _ => UNSIGNED,
        };
        let fields = [tag::BASE, self.nodes.text(self.scalar_name(scalar)), self.size(ty), self.extent(ty).1, encoding];
        self.nodes.record(Kind::BasicType, &fields)
    }

    /// `typedef vector<float, 2> float2`, where the class has a member for each component.
    fn numeric_class(
        &mut self,
        ty: Type<'c>,
        element: Type<'c>,
        template: &str,
        counts: &[(&str, u32)],
        names: Vec<String>,
    ) -> Link {
        let scalar = scalar_of(element).map_or("", |scalar| self.scalar_name(scalar));
        let (int, stride) = (self.ty(ty.context().scalar(Scalar::I32)), self.extent(element).0);
        let fields = [self.nodes.text("element"), self.ty(element)];
        let mut parameters = vec![self.nodes.record(Kind::TemplateType, &fields)];
        for &(name, count) in counts {
            let fields = [tag::TEMPLATE_VALUE, self.nodes.text(name), int, self.nodes.word(count.into())];
            parameters.push(self.nodes.record(Kind::TemplateValue, &fields));
        }
        let (parameters, counts) =
            (self.nodes.list(&parameters), counts.iter().map(|count| count.1.to_string()).collect::<Vec<_>>());
        let members = names.iter().zip(0..).map(|(name, index)| (name.as_str(), element, index * stride));
        let name = format!("{template}<{scalar}, {}>", counts.join(", "));
        let class = self.composite_type(tag::CLASS, &name, ty, members, parameters);
        let alias = self.nodes.text(&format!("{scalar}{}", counts.join("x")));
        self.nodes.record(Kind::DerivedType, &[tag::TYPEDEF, alias, self.main_file, 0, 0, class, 0, 0, 0, 0, 0])
    }

    fn array_type(&mut self, ty: Type<'c>) -> Link {
        let (mut inner, mut ranges) = (ty, Vec::new());
        while let TypeKind::Array { length, element } = inner.kind() {
            ranges.push(self.nodes.record(Kind::Subrange, &[length.map_or(u64::MAX, u64::from), 0]));
            inner = element;
        }
        let (element, (size, alignment), ranges) = (self.ty(inner), self.extent(ty), self.nodes.list(&ranges));
        let fields = [tag::ARRAY, 0, 0, 0, 0, element, size, alignment, 0, 0, ranges, 0, 0, 0, 0];
        self.nodes.record(Kind::CompositeType, &fields)
    }

    /// Each member has a name, a type and an offset.
    fn composite_type<'n>(
        &mut self,
        tag: u64,
        name: &str,
        ty: Type<'c>,
        members: impl Iterator<Item = (&'n str, Type<'c>, u64)>,
        parameters: Link,
    ) -> Link {
        let (name, node, file) = (self.nodes.text(name), self.nodes.reserve(), self.main_file);
        let member = |(name, ty, offset)| {
            let (name, base, size, alignment) = (self.nodes.text(name), self.ty(ty), self.size(ty), self.extent(ty).1);
            let fields = [tag::MEMBER, name, file, 0, node, base, size, alignment, offset, PUBLIC, 0];
            self.nodes.record(Kind::DerivedType, &fields)
        };
        let members: Vec<_> = members.map(member).collect();
        let ((size, alignment), members) = (self.extent(ty), self.nodes.list(&members));
        let fields = [tag, name, file, 0, 0, 0, size, alignment, 0, 0, members, 0, 0, parameters, 0];
        self.nodes.fill(node, Kind::CompositeType, &fields);
        node
    }
}
