//! Members, swizzles and subscripts.

use super::Actual;
use crate::build::Steps;
use crate::checker::{Checked, Checker, Value};
use crate::numeric::{Basic, Form, Numeric};
use crate::scope::{Entity, ScopeId, Space};
use crate::tree::{StructId, Type};
use crate::types::Kind;
use hlsl_language::LanguageVersion;
use hlsl_syntax::{Span, ast};
use smallvec::SmallVec;

type Components = SmallVec<[u8; 4]>;

impl<'a> Checker<'a, '_> {
    pub(crate) fn member_access(
        &mut self,
        object: Value<'a>,
        qualifiers: &'a [ast::Segment<'a>],
        member: &ast::Segment<'a>,
    ) -> Checked<Value<'a>> {
        let (object, name) = (self.contents(object), member.name);
        match self.types.kind(object.ty) {
            Kind::Struct(id) => {
                let entity = self.find_member(id, qualifiers, name)?;
                self.value_of_entity(entity, Some(object), member)
            }
            Kind::Numeric(numeric) => self.swizzle_access(object, numeric, name),
            Kind::Array { length: Some(length), .. }
                if name.symbol == "Length" && !self.since(LanguageVersion::V2017) =>
            {
                Ok(self.number(length.into(), Basic::Uint, name.span))
            }
            Kind::Patch { length, .. } if name.symbol == "Length" => {
                Ok(self.number(length.into(), Basic::Uint, name.span))
            }
            _ => self.no_such_member(object.ty, name),
        }
    }

    pub(crate) fn no_such_member<T>(&mut self, ty: Type, name: ast::Identifier<'a>) -> Checked<T> {
        let message = match self.types.kind(ty) {
            Kind::Resource(_) | Kind::Node(_) | Kind::Patch { .. } | Kind::Stream { .. } => {
                format!("no member named '{}' in '{}'", name.symbol, self.show(ty))
            }
            _ => format!("member reference base type '{}' is not a structure or union", self.show(ty)),
        };
        self.error(name.span, message)
    }

    pub(super) fn find_member(
        &mut self,
        id: StructId,
        qualifiers: &'a [ast::Segment<'a>],
        name: ast::Identifier<'a>,
    ) -> Checked<Entity<'a>> {
        self.instantiate_record(id, name.span)?;
        let scope = self.member_scope(self.records[id.index()].scope, qualifiers)?;
        match self.find_in(scope, name.symbol, Space::Values) {
            Some(Entity::Refused(refusal)) => Err(refusal),
            Some(entity) => Ok(entity),
            None => self.no_member(name, scope),
        }
    }

    /// The qualifiers of a member are looked up here, or else in its struct.
    fn member_scope(&mut self, own: ScopeId, qualifiers: &'a [ast::Segment<'a>]) -> Checked<ScopeId> {
        let is_known_here = qualifiers.first().is_none_or(|first| self.find(first.name.symbol, Space::Types).is_some());
        let start = if is_known_here { self.context.scope } else { own };
        Ok(self.in_scope(start, |this| this.qualifier_scope(false, qualifiers))?.unwrap_or(own))
    }

    fn swizzle_access(&mut self, base: Value<'a>, numeric: Numeric, name: ast::Identifier<'a>) -> Checked<Value<'a>> {
        let text = name.symbol.as_str();
        let components = match numeric.form {
            Form::Matrix(rows, columns) => matrix_swizzle(text, rows, columns),
            _ => vector_swizzle(text, numeric.count()),
        };
        let components = components.or_else(|message| self.error(name.span, message))?;
        if components.len() > 4 {
            return self.error(name.span, format!("more than four positions are referenced in '{text}'"));
        }
        Ok(self.swizzle(base, &components, Type::vector(numeric.basic, components.len() as u8), name.span))
    }

    pub(super) fn subscript(
        &mut self,
        base: &'a ast::Expression<'a>,
        index: &'a ast::Expression<'a>,
        span: Span,
    ) -> Checked<Value<'a>> {
        if let Some(entry) = self.heap_entry(base, index, span)? {
            return Ok(entry);
        }
        let base = match base.kind {
            // `texture.mips[level]` and `texture.sample[index]` mean nothing without the subscript that follows.
            ast::ExpressionKind::Index(inner, slice)
                if let ast::ExpressionKind::Member { object, qualifiers, member } = inner.kind =>
            {
                let object = self.expression(object)?;
                if let Some(texture) = self.resource(object.ty).filter(|resource| resource.kind.is_texture()) {
                    let operands = [self.expression(slice)?, self.expression(index)?];
                    return self.sliced_texel(object, texture, member.name, operands, span);
                }
                let inner = self.member_access(object, qualifiers, member)?;
                self.indexed(inner, slice, base.span)?
            }
            _ => self.expression(base)?,
        };
        self.indexed(base, index, span)
    }

    fn indexed(&mut self, base: Value<'a>, index: &'a ast::Expression<'a>, span: Span) -> Checked<Value<'a>> {
        let base = self.contents(base);
        let index = Actual { value: self.expression(index)?, syntax: index };
        let (what, length, ty) = match self.types.kind(base.ty) {
            Kind::Resource(resource) => return self.resource_subscript(base, resource, index.value, span),
            Kind::Node(node) => return self.node_subscript(base, node, index.value, span),
            Kind::Array { element, length } => ("array", length, element),
            Kind::Patch { element, length, .. } => ("patch", Some(length), element),
            Kind::Numeric(Numeric { basic, form: Form::Vector(length) }) => {
                ("vector element", Some(length.into()), Type::scalar(basic))
            }
            Kind::Numeric(Numeric { basic, form: Form::Matrix(rows, columns) }) => {
                ("matrix row", Some(rows.into()), Type::new(basic, Form::Vector(columns)))
            }
            _ => match self.overloaded_operator("[]", base, &[index], span)? {
                Some(result) => return Ok(result),
                None => return self.error(span, "subscripted value is not an array, matrix, or vector"),
            },
        };
        let mut index = self.index_value(index.value)?;
        let known = self.known_integer(index);
        if let Some(known) = known.filter(|&known| known < 0 || length.is_some_and(|length| known >= length.into())) {
            let message = format!("{what} index {known} is out of bounds");
            match self.types.kind(base.ty) {
                // Permutations of a shader guard their subscripts with constants.
                Kind::Array { .. } if self.context.is_dead || self.context.is_unevaluated => {}
                // DXC lets these pass, with an undefined result.
                Kind::Array { .. } if !self.since(LanguageVersion::V2017) => {
                    self.warn(index.span, "array-bounds", message)
                }
                Kind::Numeric(Numeric { form: Form::Matrix(..), .. }) => self.warn(index.span, "array-bounds", message),
                _ => return self.error(index.span, message),
            }
            index = self.zero(index.ty, index.span);
        }
        Ok(match (base.ty.numeric().map(|numeric| numeric.form), known) {
            (Some(Form::Vector(_)), Some(component)) => self.swizzle(base, &[component as u8], ty, span),
            (Some(Form::Vector(1)), None) => {
                let mut steps = Steps::new();
                self.evaluate(&mut steps, index);
                self.sequence(&steps, self.retype(base, ty))
            }
            _ => self.element(base, index, ty, span),
        })
    }

    /// Converts a subscript to `int` or `uint`.
    fn index_value(&mut self, index: Value<'a>) -> Checked<Value<'a>> {
        let Some(numeric) = self.implicitly_arithmetic(index.ty).filter(|numeric| numeric.count() == 1) else {
            return self.error(index.span, "array subscript is not an integer");
        };
        let ty = if numeric.basic.scalar().is_signed_integer() { Type::INT } else { Type::UINT };
        Ok(self.convert(index, ty))
    }
}

fn vector_swizzle(name: &str, length: u8) -> Result<Components, String> {
    let in_set = |set: &[u8; 4]| -> Option<Components> {
        name.bytes().map(|letter| set.iter().position(|&known| known == letter).map(|place| place as u8)).collect()
    };
    match in_set(b"xyzw").or_else(|| in_set(b"rgba")) {
        None if name.bytes().all(|letter| b"xyzwrgba".contains(&letter)) => {
            Err(format!("vector component names cannot mix 'xyzw' and 'rgba' in '{name}'"))
        }
        None => Err(format!("invalid format for vector swizzle '{name}'")),
        Some(components) if components.iter().any(|&component| component >= length) => {
            Err(format!("vector swizzle '{name}' is out of bounds"))
        }
        Some(components) => Ok(components),
    }
}

/// Reads `_m00_m11`, which counts from 0, or `_11_22`, which counts from 1.
fn matrix_swizzle(name: &str, rows: u8, columns: u8) -> Result<Components, String> {
    let invalid = || format!("invalid format for matrix subscript '{name}'");
    let from_zero = name.starts_with("_m");
    let component = |position: &str| {
        let (row, column) = match (position.as_bytes(), from_zero) {
            (&[b'm', row @ b'0'..=b'9', column @ b'0'..=b'9'], true) => (row - b'0', column - b'0'),
            (&[row @ b'1'..=b'9', column @ b'1'..=b'9'], false) => (row - b'1', column - b'1'),
            ([b'm', _, _], false) | ([_, _], true) => {
                return Err(format!("matrix subscript '{name}' mixes one-based and zero-based references"));
            }
            _ => return Err(invalid()),
        };
        if row >= rows || column >= columns {
            return Err(format!("matrix subscript '{name}' is out of bounds"));
        }
        Ok(row * columns + column)
    };
    name.strip_prefix('_').ok_or_else(invalid)?.split('_').map(component).collect()
}
