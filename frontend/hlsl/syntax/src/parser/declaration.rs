//! Declarations of variables, functions, aliases, buffers and namespaces.

use super::path::PathContext;
use super::scopes::Entity;
use super::types::Specifiers;
use super::{Parsed, Parser};
use crate::ast::*;
use crate::token::{Keyword, Kind, Word};
use hlsl_language::LanguageVersion;

/// Where a declaration stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    Namespace,
    Record,
    Function,
}

impl<'a> Parser<'a, '_> {
    /// The declarations up to `close`, which it leaves.
    pub(super) fn declarations(&mut self, context: Context, close: Kind) -> &'a [Declaration<'a>] {
        let mut declarations = Vec::new();
        self.repeat_until(close, |parser| {
            let attributes = parser.attributes()?;
            parser.declaration(context, attributes, &mut declarations)
        });
        self.slice(&declarations)
    }

    pub(super) fn declarations_in_braces(&mut self, context: Context) -> Parsed<&'a [Declaration<'a>]> {
        self.expect(Kind::OpenBrace)?;
        let members = self.nested(|parser| Ok(parser.declarations(context, Kind::CloseBrace)))?;
        self.expect(Kind::CloseBrace).map(|_| members)
    }

    /// One declaration of the source gives any number of nodes.
    pub(super) fn declaration(
        &mut self,
        context: Context,
        attributes: &'a [Attribute<'a>],
        output: &mut Vec<Declaration<'a>>,
    ) -> Parsed<()> {
        let is_global = context == Context::Namespace;
        let declaration = match self.keyword() {
            Some(Keyword::Namespace) if is_global => self.namespace()?,
            Some(Keyword::Cbuffer | Keyword::Tbuffer) if is_global => self.buffer(attributes)?,
            Some(Keyword::Template) => self.template(context, attributes)?,
            Some(Keyword::Using) => self.using(attributes)?,
            Some(Keyword::StaticAssert) => self.static_assert()?,
            Some(Keyword::Operator) if context == Context::Record => self.conversion_function(attributes)?,
            _ if self.eat(Kind::Semicolon) => return Ok(()),
            _ if self.at_effect_declaration() => return self.skip_effect_declaration(),
            _ => return self.typed_declaration(context, attributes, output),
        };
        output.push(declaration);
        Ok(())
    }

    fn typed_declaration(
        &mut self,
        context: Context,
        attributes: &'a [Attribute<'a>],
        output: &mut Vec<Declaration<'a>>,
    ) -> Parsed<()> {
        let specifiers = self.specifiers(attributes)?;
        if self.eat(Kind::Semicolon) {
            output.extend(self.declaration_of_type(&specifiers.ty));
            return Ok(());
        }
        let defines_type = matches!(specifiers.ty.kind, TypeKind::Record(_) | TypeKind::Enum(_));
        if defines_type && self.peek().starts_line && (self.at_declaration() || !self.at_name()) {
            output.extend(self.declaration_of_type(&specifiers.ty));
            return self.expect_semicolon("the definition of a type");
        }
        loop {
            let declaration = self.declarator(context, &specifiers)?;
            output.push(declaration);
            if matches!(declaration, Declaration::Function(Function { body: Some(_), .. })) {
                return Ok(());
            }
            if !self.eat(Kind::Comma) {
                return self.expect_semicolon("declaration");
            }
        }
    }

    fn declaration_of_type(&mut self, ty: &Type<'a>) -> Option<Declaration<'a>> {
        match ty.kind {
            TypeKind::Record(record) => Some(Declaration::Record(record)),
            TypeKind::Enum(definition) => Some(Declaration::Enum(definition)),
            _ => {
                self.diagnostics.warning(ty.span, "missing-declarations", "declaration does not declare anything");
                None
            }
        }
    }

    fn declarator(&mut self, context: Context, specifiers: &Specifiers<'a>) -> Parsed<Declaration<'a>> {
        let attributes = self.slice(&specifiers.attributes);
        if specifiers.is_typedef {
            let name = self.declared_name()?;
            let ty = Type { dimensions: self.dimensions()?, ..specifiers.ty };
            self.scopes.declare(name.symbol, self.type_entity(&ty));
            return Ok(Declaration::Alias(self.allocate(Alias { attributes, name, ty })));
        }
        let name = match self.peek().kind {
            Kind::Colon if context == Context::Record => self.simple_path(self.unnamed()),
            _ if self.is_name_in_parentheses(self.position) => self.declared_name().map(|it| self.simple_path(it))?,
            Kind::OpenParen if context == Context::Record => {
                return self.fail(specifiers.ty.span, "constructors are unsupported in HLSL");
            }
            Kind::OpenParen | Kind::Equal if matches!(specifiers.ty.kind, TypeKind::Named(_)) => {
                return self.fail(specifiers.ty.span, "HLSL requires a type specifier for all declarations");
            }
            _ => self.path(PathContext::Declarator)?,
        };
        if !name.is_qualified() {
            let entity = if self.scopes.is_in_template_header() { Entity::ValueTemplate } else { Entity::Value };
            self.scopes.declare(name.last.name.symbol, entity);
        }
        let depth = self.scopes.enter_qualifiers(&name);
        let declaration = if self.at(Kind::OpenParen) {
            self.within_new_scope(|parser| parser.function(context, attributes, specifiers.ty, name))
        } else {
            self.variable(context, attributes, specifiers.ty, name).map(|it| Declaration::Variable(self.allocate(it)))
        };
        self.scopes.leave(depth);
        declaration
    }

    /// C lets a name that is being declared stand in parentheses, and macros put them there.
    pub(super) fn is_name_in_parentheses(&self, index: usize) -> bool {
        self.token(index).kind == Kind::OpenParen
            && self.is_name(index + 1)
            && self.token(index + 2).kind == Kind::CloseParen
    }

    fn declared_name(&mut self) -> Parsed<Identifier<'a>> {
        let step = usize::from(self.is_name_in_parentheses(self.position));
        self.position += step;
        self.identifier().inspect(|_| self.position += step)
    }

    /// What follows the name of a variable, field or parameter.
    fn variable(
        &mut self,
        context: Context,
        mut attributes: &'a [Attribute<'a>],
        ty: Type<'a>,
        name: Path<'a>,
    ) -> Parsed<Variable<'a>> {
        let ty = Type { dimensions: self.dimensions()?, ..ty };
        if self.at(Kind::OpenBracket) {
            let trailing = self.attributes()?;
            attributes = self.slice(&[attributes, trailing].concat());
        }
        let mut bit_width = None;
        if context == Context::Record && self.at_bit_width() {
            let span = self.advance().span;
            self.require_version(LanguageVersion::V2021, span, "bit-fields");
            let width = self.conditional_expression()?;
            bit_width = Some(self.allocate(width));
        }
        let annotations = self.annotations()?;
        self.skip_effect_suffixes(context)?;
        let initializer = if self.eat(Kind::Equal) { Some(self.initializer()?) } else { None };
        let initializer = initializer.map(|initializer| self.allocate(initializer));
        Ok(Variable { attributes, ty, name, annotations, bit_width, initializer })
    }

    /// A name alone after a colon is a semantic, even if a constant has that name.
    fn at_bit_width(&self) -> bool {
        let is_annotation = match self.ahead(1).word() {
            Some(Word::Keyword(Keyword::SizeOf)) | None => false,
            Some(Word::Builtin(_)) if self.ahead(2).kind == Kind::OpenParen => false,
            Some(_) => self.ahead(2).kind != Kind::ColonColon && self.ahead(2).kind.binary_operator().is_none(),
        };
        self.at(Kind::Colon) && !is_annotation
    }

    /// A parameter, or the variable of a condition.
    pub(super) fn lone_variable(&mut self) -> Parsed<Variable<'a>> {
        if self.at(Kind::Ellipsis) {
            return self.fail(self.peek().span, "variadic arguments are unsupported in HLSL");
        }
        let specifiers = self.specifiers(&[])?;
        let name =
            if self.at(Kind::Identifier) || self.at(Kind::OpenParen) { self.declared_name()? } else { self.unnamed() };
        self.scopes.declare(name.symbol, Entity::Value);
        self.variable(Context::Function, self.slice(&specifiers.attributes), specifiers.ty, self.simple_path(name))
    }

    fn function(
        &mut self,
        context: Context,
        attributes: &'a [Attribute<'a>],
        result: Type<'a>,
        name: Path<'a>,
    ) -> Parsed<Declaration<'a>> {
        self.expect(Kind::OpenParen)?;
        if self.keyword() == Some(Keyword::Void) && self.ahead(1).kind == Kind::CloseParen {
            self.position += 1;
        }
        let parameters = self.nested(|parser| parser.list(Kind::CloseParen, Self::lone_variable))?;
        let result = Type { dimensions: self.dimensions()?, ..result };
        let is_const = self.peek().word() == Some(Word::Modifier(Modifier::Const));
        self.position += usize::from(is_const);
        let annotations = self.annotations()?;
        let body = if self.at(Kind::OpenBrace) { Some(self.function_body(context)?) } else { None };
        let function =
            Function { attributes, result, name, parameters, is_const, annotations, body, position: self.position };
        Ok(Declaration::Function(self.allocate(function)))
    }

    fn function_body(&mut self, context: Context) -> Parsed<&'a Block<'a>> {
        let span = self.peek().span;
        if context == Context::Function {
            return self.fail(span, "function definition is not allowed here");
        }
        let Some(count) = &mut self.skipped_bodies else { return self.block() };
        *count += 1;
        self.skip_braces()?;
        Ok(self.allocate(Block { statements: &[], end: span }))
    }

    fn conversion_function(&mut self, attributes: &'a [Attribute<'a>]) -> Parsed<Declaration<'a>> {
        let name = self.any_word()?;
        self.require_version(LanguageVersion::V2021, name.span, "overloaded operators");
        let result = self.specifiers(&[])?.ty;
        self.within_new_scope(|parser| parser.function(Context::Record, attributes, result, parser.simple_path(name)))
    }

    fn buffer(&mut self, attributes: &'a [Attribute<'a>]) -> Parsed<Declaration<'a>> {
        let is_texture_buffer = self.keyword() == Some(Keyword::Tbuffer);
        self.position += 1;
        let (name, annotations) = (self.identifier()?, self.annotations()?);
        self.skip_effect_annotation()?;
        let members = self.declarations_in_braces(Context::Namespace)?;
        Ok(Declaration::Buffer(self.allocate(Buffer { attributes, is_texture_buffer, name, annotations, members })))
    }

    /// After `namespace`, or after the `::` of `namespace a::b`.
    fn namespace(&mut self) -> Parsed<Declaration<'a>> {
        self.position += 1;
        let name = if self.at(Kind::OpenBrace) { None } else { Some(self.identifier()?) };
        if self.at(Kind::Equal) {
            return self.fail(self.peek().span, "namespace aliases are unsupported in HLSL");
        }
        let symbol = name.unwrap_or_else(|| self.unnamed()).symbol;
        let scope = self.scopes.reopen(symbol);
        self.scopes.declare(symbol, Entity::Namespace(scope));
        if name.is_none() {
            self.scopes.import(scope);
        }
        let members = self.within(scope, |parser| match parser.peek().kind {
            Kind::ColonColon => parser.nested(Self::namespace).map(|inner| parser.slice(&[inner])),
            _ => parser.declarations_in_braces(Context::Namespace),
        })?;
        Ok(Declaration::Namespace(self.allocate(Namespace { name, members })))
    }

    fn using(&mut self, attributes: &'a [Attribute<'a>]) -> Parsed<Declaration<'a>> {
        self.position += 1;
        let declaration = if self.eat_keyword(Keyword::Namespace) {
            let path = self.path(PathContext::Type)?;
            self.scopes.resolve(&path).scope().into_iter().for_each(|scope| self.scopes.import(scope));
            Declaration::UsingNamespace(self.allocate(path))
        } else if matches!(self.ahead(1).kind, Kind::Equal | Kind::OpenBracket) {
            let (name, trailing) = (self.identifier()?, self.attributes()?);
            self.expect(Kind::Equal)?;
            let ty = *self.type_name()?;
            let scope = self.type_entity(&ty).scope();
            self.scopes.declare(name.symbol, self.declared_type(scope));
            Declaration::Alias(self.allocate(Alias {
                attributes: self.slice(&[attributes, trailing].concat()),
                name,
                ty,
            }))
        } else {
            let is_type = self.eat_keyword(Keyword::Typename);
            let path = self.path(PathContext::Type)?;
            let entity = if is_type { Entity::Type(None) } else { self.scopes.resolve(&path) };
            self.scopes.declare(path.last.name.symbol, entity);
            Declaration::Using(self.allocate(path))
        };
        self.expect_semicolon("using declaration").map(|()| declaration)
    }

    fn static_assert(&mut self) -> Parsed<Declaration<'a>> {
        let span = self.advance().span;
        self.expect(Kind::OpenParen)?;
        let condition = self.nested(Self::conditional_expression)?;
        let message = if self.eat(Kind::Comma) { self.string()? } else { "" };
        self.expect(Kind::CloseParen)?;
        self.expect_semicolon("_Static_assert")?;
        Ok(Declaration::StaticAssert(self.allocate(StaticAssert {
            condition: self.allocate(condition),
            message,
            span,
        })))
    }
}
