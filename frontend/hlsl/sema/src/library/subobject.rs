//! Subobjects. They are declared as variables, but their types serve for nothing else and they have no value.

use crate::checker::{Checked, Checker};
use crate::scope::{Entity, ScopeId, Space};
use crate::tree::{Subobject, Type};
use hlsl_language::{Keyword, SubobjectField, SubobjectKind};
use hlsl_syntax::ast;

impl<'a> Checker<'a, '_> {
    /// Checks a variable at file scope if it is a subobject.
    pub(crate) fn subobject(&mut self, syntax: &'a ast::Variable<'a>) -> Checked<Option<Entity<'a>>> {
        let ast::TypeKind::Named(path) = syntax.ty.kind else { return Ok(None) };
        let Some(kind) = SubobjectKind::from_word(path.last.name.symbol.as_str()) else { return Ok(None) };
        let is_at_file_scope = self.owner() == ScopeId::FILE && !self.uniforms.is_in_block();
        if !is_at_file_scope || matches!(self.find_path(path, Space::Types), Ok(Some(_))) {
            return Ok(None);
        }
        let name = syntax.name.last.name;
        let Some(&ast::Expression { kind: ast::ExpressionKind::List(values), span }) = syntax.initializer else {
            return self.error(name.span, "subobject needs to be initialized with an initializer list");
        };
        let (wanted, found) = (kind.fields().len(), values.len());
        if wanted != found {
            let amount = if found < wanted { "few" } else { "many" };
            let message =
                format!("too {amount} elements in subobject initialization (expected {wanted} elements, have {found})");
            return self.error(span, message);
        }
        let mut subobject =
            Subobject { name: name.symbol.as_str(), span: name.span, kind, numbers: vec![], texts: vec![] };
        for (&field, value) in kind.fields().iter().zip(values) {
            match field {
                SubobjectField::Number => subobject.numbers.push(self.subobject_number(value)?),
                _ => subobject.texts.push(self.subobject_text(value, field)?),
            }
        }
        self.subobjects.push(subobject);
        Ok(Some(Entity::Subobject))
    }

    fn subobject_number(&mut self, syntax: &'a ast::Expression<'a>) -> Checked<u32> {
        let value = self.initial_value("a field", syntax, Type::UINT, syntax.span)?;
        match self.known(value) {
            Some([number]) => Ok(number.bits() as u32),
            _ => self.error(syntax.span, "cannot convert to constant unsigned int"),
        }
    }

    fn subobject_text(&mut self, syntax: &'a ast::Expression<'a>, field: SubobjectField) -> Checked<ast::Text<'a>> {
        match self.string_value(syntax) {
            None => self.error(syntax.span, "cannot convert to constant string"),
            Some("") if field == SubobjectField::Text => self.error(syntax.span, "empty string not expected here"),
            Some(text) => Ok(ast::Text { text, span: syntax.span }),
        }
    }
}
