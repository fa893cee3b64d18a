//! Template headers.

use super::declaration::Context;
use super::scopes::{Entity, Scope};
use super::{Parsed, Parser};
use crate::ast::*;
use crate::token::{Keyword, Kind};
use hlsl_language::LanguageVersion;

impl<'a> Parser<'a, '_> {
    pub(super) fn template(&mut self, context: Context, leading: &'a [Attribute<'a>]) -> Parsed<Declaration<'a>> {
        let span = self.advance().span;
        self.require_version(LanguageVersion::V2021, span, "templates");
        let is_instantiation = !self.at(Kind::Less);
        let scope = self.scopes.create_for_template_parameters();
        let mut declarations = Vec::new();
        let parameters = self.nested(|parser| {
            parser.within(scope, |parser| {
                let parameters = if is_instantiation { &[] } else { parser.template_parameters(scope)? };
                let attributes = parser.attributes()?;
                let attributes = parser.slice(&[leading, attributes].concat());
                parser.declaration(context, attributes, &mut declarations).map(|()| parameters)
            })
        })?;
        use Declaration::*;
        let [declaration @ (Function(_) | Record(_) | Alias(_) | Variable(_) | Template(_))] = declarations[..] else {
            // The declaration has been read, so there is nothing to skip.
            self.position -= 1;
            return self.fail(span, "a template must declare exactly one function, record, alias or variable");
        };
        Ok(Template(self.allocate(crate::ast::Template { parameters, is_instantiation, declaration, span })))
    }

    fn template_parameters(&mut self, scope: Scope) -> Parsed<&'a [TemplateParameter<'a>]> {
        self.expect(Kind::Less)?;
        self.nested(|parser| parser.list(Kind::Greater, |parser| parser.template_parameter(scope)))
    }

    fn template_parameter(&mut self, scope: Scope) -> Parsed<TemplateParameter<'a>> {
        let (kind, entity) = if self.eat_keyword(Keyword::Template) {
            let inner = self.scopes.create_for_template_parameters();
            self.within(inner, |parser| parser.template_parameters(inner))?;
            if !self.eat_keyword(Keyword::Class) && !self.eat_keyword(Keyword::Typename) {
                return self.expected("'class'");
            }
            (TemplateParameterKind::Template, Entity::TypeTemplate(None))
        } else if self.at_type_parameter() {
            self.position += 1;
            (TemplateParameterKind::Type, Entity::Type(None))
        } else {
            (TemplateParameterKind::Value(self.type_name()?), Entity::Value)
        };
        if self.at(Kind::Ellipsis) {
            return self.fail(self.peek().span, "variadic templates are not supported in HLSL");
        }
        let name = if self.at_name() { self.identifier()? } else { self.unnamed() };
        let default = match kind {
            _ if !self.eat(Kind::Equal) => None,
            TemplateParameterKind::Value(_) => Some(self.template_argument()?),
            _ => Some(TemplateArgument::Type(self.type_name()?)),
        };
        self.scopes.declare_in(scope, name.symbol, entity);
        Ok(TemplateParameter { name, kind, default })
    }

    /// `typename T`, but not `typename T::Index N`.
    fn at_type_parameter(&self) -> bool {
        matches!(self.keyword(), Some(Keyword::Typename | Keyword::Class))
            && !(self.is_name(self.position + 1) && matches!(self.ahead(2).kind, Kind::ColonColon | Kind::Less))
    }
}
