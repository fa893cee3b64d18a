//! Types, and telling them from expressions.

use super::path::PathContext;
use super::scopes::Entity;
use super::{List, Parsed, Parser};
use crate::ast::Modifier::{ColumnMajor, In, InOut, Out, RowMajor, Snorm, Unorm};
use crate::ast::{Attribute, Expression, Modifier, Modifiers, Type, TypeKind};
use crate::token::{Keyword, Kind, Word};
use crate::{BuiltinName, NumericName, ScalarName};
use hlsl_language::Shape;

const MOST_DIMENSIONS: usize = 64;

/// Whether a modifier is one only where a type follows it, and is free to be a name elsewhere.
pub(super) fn may_be_name(modifier: Modifier) -> bool {
    use Modifier::*;
    matches!(modifier, Sample | Center | Precise | GloballyCoherent | Indices | Vertices | Primitives | Payload)
}

/// What precedes the declarators of a declaration.
pub(super) struct Specifiers<'a> {
    pub attributes: List<Attribute<'a>>,
    pub ty: Type<'a>,
    pub is_typedef: bool,
}

impl<'a> Parser<'a, '_> {
    fn modifier_at(&self, index: usize) -> Option<Modifier> {
        let Some(Word::Modifier(modifier)) = self.token(index).word() else { return None };
        if !may_be_name(modifier) {
            return Some(modifier);
        }
        let is_declared_type =
            self.token(index).symbol.and_then(|name| self.scopes.declared(name)).is_some_and(Entity::is_type);
        let next = self.token(index + 1);
        // In `payload p` the word is a type that the program has declared, and in `payload Payload p` it is not.
        let is_followed_by_type = next.kind == Kind::Identifier
            && (!is_declared_type || matches!(self.token(index + 2).kind, Kind::Identifier | Kind::Less));
        is_followed_by_type.then_some(modifier)
    }

    /// Whether the token can start nothing but a type.
    fn is_type_keyword(&self, index: usize) -> bool {
        use Keyword::*;
        match self.token(index).word() {
            Some(Word::Keyword(Struct | Class | Interface | Enum | Void | Typename | Typedef | Decltype)) => true,
            _ => self.modifier_at(index).is_some(),
        }
    }

    /// Whether a type stands at `index`, other than that of a constructor call.
    pub(super) fn starts_type_name(&self, index: usize) -> bool {
        if self.is_type_keyword(index) {
            return true;
        }
        self.skip_path(index, PathContext::Expression).is_some_and(|(entity, end)| {
            let next = self.token(end).kind;
            match entity {
                Entity::Type(_) | Entity::TypeTemplate(_) => next != Kind::OpenParen,
                _ => false,
            }
        })
    }

    /// Whether a statement is a declaration. No expression has two names in a row, so little need be looked up.
    pub(super) fn at_declaration(&self) -> bool {
        if self.is_type_keyword(self.position) {
            return true;
        }
        match (self.peek().kind, self.ahead(1).kind) {
            (Kind::Identifier, Kind::Identifier) => self.at_name(),
            (Kind::Identifier, Kind::Less | Kind::ColonColon) | (Kind::ColonColon, _) => {
                let end = self.skip_path(self.position, PathContext::Type).map(|(_, end)| end);
                let is_comparison = |end: usize| {
                    self.starts_with_value() && !matches!(self.token(end + 1).kind, Kind::Equal | Kind::OpenBracket)
                };
                end.is_some_and(|end| self.token(end).kind == Kind::Identifier && !is_comparison(end))
            }
            (Kind::Identifier, Kind::OpenParen) => {
                matches!(self.ahead(4).kind, Kind::Equal | Kind::Semicolon)
                    && self.is_name_in_parentheses(self.position + 1)
                    && self.at_known_type()
            }
            (Kind::Identifier, Kind::Semicolon) => self.starts_type_name(self.position),
            _ => false,
        }
    }

    /// Whether the next tokens read `a <` where `a` is not known as a template.
    fn starts_with_value(&self) -> bool {
        self.ahead(1).kind == Kind::Less
            && self.peek().symbol.is_some_and(|name| self.scopes.step(None, name) == Entity::Value)
            && !self.starts_type_name(self.position + 2)
    }

    pub(super) fn specifiers(&mut self, attributes: &[Attribute<'a>]) -> Parsed<Specifiers<'a>> {
        let mut attributes = List::from_slice(attributes);
        let (mut modifiers, mut is_typedef) = (Modifiers::default(), false);
        loop {
            modifiers = self.modifiers(modifiers);
            if self.at(Kind::OpenBracket) {
                attributes.extend_from_slice(self.attributes()?);
            } else if self.eat_keyword(Keyword::Typedef) {
                is_typedef = true;
            } else {
                break;
            }
        }
        if self.at_dependent_name() {
            self.refuse_as_dxc(self.peek().span, "a type that depends on a template parameter needs 'typename'");
        }
        let mut ty = self.base_type(modifiers, &attributes)?;
        if let Some(late @ (RowMajor | ColumnMajor | Snorm | Unorm | In | Out | InOut)) =
            self.modifier_at(self.position)
        {
            self.error(self.peek().span, format!("'{late}' must come before the type"));
        }
        ty.modifiers = self.modifiers(modifiers);
        is_typedef |= self.eat_keyword(Keyword::Typedef);
        if matches!(self.peek().kind, Kind::Star | Kind::Ampersand | Kind::AmpersandAmpersand) {
            let what = if self.at(Kind::Star) { "pointers" } else { "references" };
            return self.fail(self.peek().span, format!("{what} are unsupported in HLSL"));
        }
        Ok(Specifiers { attributes, ty, is_typedef })
    }

    fn modifiers(&mut self, mut modifiers: Modifiers) -> Modifiers {
        while let Some(modifier) = self.modifier_at(self.position) {
            let has = |other| modifiers.contains(other);
            if matches!(modifier, In | Out | InOut)
                && (has(modifier) || has(InOut) || modifier == InOut && (has(In) || has(Out)))
            {
                self.error(self.peek().span, format!("'{modifier}' repeats a direction that the parameter has"));
            }
            self.position += 1;
            modifiers = modifiers.with(modifier);
        }
        modifiers
    }

    /// A type without a name, as in a cast.
    pub(super) fn type_name(&mut self) -> Parsed<&'a Type<'a>> {
        let specifiers = self.specifiers(&[])?;
        if specifiers.is_typedef {
            return self.fail(specifiers.ty.span, "a type name cannot have 'typedef'");
        }
        let dimensions = self.dimensions()?;
        Ok(self.allocate(Type { dimensions, ..specifiers.ty }))
    }

    pub(super) fn base_type(&mut self, modifiers: Modifiers, attributes: &[Attribute<'a>]) -> Parsed<Type<'a>> {
        let span = self.peek().span;
        let kind = match self.keyword() {
            Some(Keyword::Struct | Keyword::Class | Keyword::Interface) => self.record_type(attributes)?,
            Some(Keyword::Enum) => self.enum_type()?,
            _ if self.eat_keyword(Keyword::Void) => TypeKind::Void,
            _ if self.eat_keyword(Keyword::Decltype) => TypeKind::Decltype(self.parenthesized()?),
            _ if self.eat_keyword(Keyword::Typename) => self.named_type()?,
            _ if modifiers.contains(Modifier::Unsigned) && !self.at_known_type() => {
                TypeKind::Numeric(NumericName { scalar: ScalarName::Int, shape: Shape::Scalar })
            }
            _ if self.at_name() || self.at(Kind::ColonColon) => self.named_type()?,
            _ => return self.expected("a type"),
        };
        let pragmas = &self.pack_matrix[..self.pack_matrix.partition_point(|&(index, _)| index < self.position)];
        let pack_matrix = pragmas.last().map(|&(_, orientation)| orientation);
        Ok(Type { kind, modifiers, dimensions: &[], pack_matrix, span })
    }

    /// Whether the next tokens read `T::`, for a template parameter `T`.
    pub(super) fn at_dependent_name(&self) -> bool {
        self.ahead(1).kind == Kind::ColonColon
            && self.peek().identifier().is_some_and(|name| self.scopes.is_template_parameter(name))
    }

    fn at_known_type(&self) -> bool {
        self.skip_path(self.position, PathContext::Expression).is_some_and(|(entity, _)| entity.is_type())
    }

    fn named_type(&mut self) -> Parsed<TypeKind<'a>> {
        if let Some(name) = self.peek().identifier()
            && let Word::Builtin(BuiltinName::Numeric(numeric)) = name.word()
            && self.scopes.declared(name).is_none()
        {
            self.position += 1;
            return Ok(TypeKind::Numeric(numeric));
        }
        let path = self.path(PathContext::Type)?;
        Ok(TypeKind::Named(self.allocate(path)))
    }

    pub(super) fn dimensions(&mut self) -> Parsed<&'a [Option<&'a Expression<'a>>]> {
        let mut dimensions = List::new();
        while self.at(Kind::OpenBracket) && self.ahead(1).kind != Kind::OpenBracket {
            let span = self.advance().span;
            if dimensions.len() == MOST_DIMENSIONS {
                return self.fail(span, "an array has too many dimensions");
            }
            dimensions.push(if self.at(Kind::CloseBracket) { None } else { Some(self.nested(Self::expression)?) });
            self.expect(Kind::CloseBracket)?;
        }
        Ok(self.slice(&dimensions))
    }

    /// What a name for this type is to later code.
    pub(super) fn type_entity(&self, ty: &Type<'a>) -> Entity {
        Entity::Type(match ty.kind {
            TypeKind::Named(path) => self.scopes.resolve(path).scope(),
            TypeKind::Record(record) => record.name.and_then(|name| self.scopes.resolve(&name).scope()),
            _ => None,
        })
    }
}
