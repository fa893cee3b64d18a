//! Structs, classes, interfaces and enums.

use super::declaration::Context;
use super::path::PathContext;
use super::scopes::{Entity, Scope};
use super::{List, Parsed, Parser};
use crate::ast::*;
use crate::token::{Keyword, Kind};
use hlsl_language::LanguageVersion;

impl<'a> Parser<'a, '_> {
    /// What the name of a type that is being declared is to later code.
    pub(super) fn declared_type(&self, scope: Option<Scope>) -> Entity {
        if self.scopes.is_in_template_header() { Entity::TypeTemplate(scope) } else { Entity::Type(scope) }
    }

    /// `leading` are the attributes before the keyword, which belong to the record if nothing else is declared.
    pub(super) fn record_type(&mut self, leading: &[Attribute<'a>]) -> Parsed<TypeKind<'a>> {
        let kind = match self.keyword() {
            Some(Keyword::Struct) => RecordKind::Struct,
            Some(Keyword::Class) => RecordKind::Class,
            _ => RecordKind::Interface,
        };
        let keyword = self.advance().span;
        let mut attributes = self.attributes()?;
        let name = self.tag_name()?;
        if self.peek().text() == "final" && matches!(self.ahead(1).kind, Kind::OpenBrace | Kind::Colon) {
            self.position += 1;
        }
        let (mut bases, mut members) = (&[][..], None);
        match (name, self.peek().kind) {
            (_, Kind::OpenBrace | Kind::Colon) => {
                let scope = self.declare_record(name);
                let depth = name.map(|name| self.scopes.enter_qualifiers(&name));
                let definition = self.within(scope, |parser| Ok((parser.bases()?, parser.members()?)));
                depth.into_iter().for_each(|depth| self.scopes.leave(depth));
                (bases, members) = definition.map(|(bases, members)| (bases, Some(members)))?;
            }
            (Some(_), Kind::Semicolon) => _ = self.declare_record(name),
            (Some(name), _) => return Ok(TypeKind::Named(self.allocate(name))),
            (None, _) => return self.expected("a name or '{'"),
        }
        if self.at(Kind::Semicolon) && !leading.is_empty() {
            attributes = self.slice(&[leading, attributes].concat());
        }
        let span = name.map_or(keyword, |name| name.span());
        Ok(TypeKind::Record(self.allocate(Record { attributes, kind, name, bases, members, span })))
    }

    /// The name after `struct` or `enum`, if there is one.
    fn tag_name(&mut self) -> Parsed<Option<Path<'a>>> {
        let is_dependent = self.at_dependent_name();
        let name = if self.at_path() { self.path(PathContext::Type)? } else { return Ok(None) };
        if is_dependent && matches!(self.peek().kind, Kind::OpenBrace | Kind::Semicolon) {
            self.error(name.span(), "a member of a template parameter cannot be declared");
        }
        Ok(Some(name))
    }

    fn declare_record(&mut self, name: Option<Path<'a>>) -> Scope {
        let Some(name) = name.and_then(|name| name.as_identifier()) else {
            let known = name.and_then(|name| self.scopes.resolve(&name).scope());
            return known.unwrap_or_else(|| self.scopes.create());
        };
        let scope = self.scopes.reopen(name.symbol);
        self.scopes.declare(name.symbol, self.declared_type(Some(scope)));
        scope
    }

    fn bases(&mut self) -> Parsed<&'a [Type<'a>]> {
        let mut bases = List::new();
        while self.eat(if bases.is_empty() { Kind::Colon } else { Kind::Comma }) {
            let base = self.nested(|parser| parser.base_type(Modifiers::default(), &[]))?;
            self.type_entity(&base).scope().into_iter().for_each(|scope| self.scopes.import(scope));
            bases.push(base);
        }
        Ok(self.slice(&bases))
    }

    /// A method's body sees the members that follow it, so a record with bodies is read twice: first without them.
    fn members(&mut self) -> Parsed<&'a [Declaration<'a>]> {
        if self.skipped_bodies.is_some() {
            return self.declarations_in_braces(Context::Record);
        }
        let (start, reported, errors) = (self.position, self.diagnostics.len(), self.errors);
        self.skipped_bodies = Some(0);
        let members = self.declarations_in_braces(Context::Record);
        if self.skipped_bodies.take() == Some(0) {
            return members;
        }
        self.diagnostics.split_off(reported);
        (self.position, self.errors) = (start, errors);
        self.declarations_in_braces(Context::Record)
    }

    pub(super) fn enum_type(&mut self) -> Parsed<TypeKind<'a>> {
        let keyword = self.advance().span;
        self.require_version(LanguageVersion::V2017, keyword, "enums");
        let scoped = self.eat_keyword(Keyword::Class) || self.eat_keyword(Keyword::Struct);
        let path = self.tag_name()?;
        if let Some(path) =
            path.filter(|_| !matches!(self.peek().kind, Kind::OpenBrace | Kind::Colon | Kind::Semicolon))
        {
            return Ok(TypeKind::Named(self.allocate(path)));
        }
        let name = path.map(|path| path.last.name);
        let own_scope = self.declare_record(path);
        let underlying = if self.eat(Kind::Colon) { Some(self.nested(Self::type_name)?) } else { None };
        let mut enumerators = None;
        if name.is_none() || self.at(Kind::OpenBrace) {
            self.expect(Kind::OpenBrace)?;
            let read = |parser: &mut Self| parser.nested(|parser| parser.list(Kind::CloseBrace, Self::enumerator));
            enumerators = Some(if scoped { self.within(own_scope, read) } else { read(self) }?);
        }
        let span = name.map_or(keyword, |name| name.span);
        Ok(TypeKind::Enum(self.allocate(Enum { name, scoped, underlying, enumerators, span })))
    }

    fn enumerator(&mut self) -> Parsed<Enumerator<'a>> {
        let name = self.identifier()?;
        let value = if self.eat(Kind::Equal) { Some(self.conditional_expression()?) } else { None };
        self.scopes.declare(name.symbol, Entity::Value);
        Ok(Enumerator { name, value: value.map(|value| self.allocate(value)) })
    }
}
