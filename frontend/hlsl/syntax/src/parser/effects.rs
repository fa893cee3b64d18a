//! The syntax of Direct3D 9's effect files, which is skipped with a warning.

use super::declaration::Context;
use super::{Parsed, Parser};
use crate::token::{Kind, Word};

fn is_technique(name: &str) -> bool {
    matches!(name, "technique" | "Technique" | "technique10" | "technique11")
}

fn is_effect_type(name: &str) -> bool {
    matches!(name, "texture" | "Texture" | "pixelshader" | "vertexshader" | "pixelfragment" | "vertexfragment")
        || matches!(name.strip_suffix("Shader"), Some("Pixel" | "Vertex" | "Compute" | "Domain" | "Geometry" | "Hull"))
        || matches!(
            name,
            "BlendState" | "DepthStencilState" | "DepthStencilView" | "RasterizerState" | "RenderTargetView"
        )
}

impl Parser<'_, '_> {
    fn warn_of_effect(&mut self, what: &str) {
        let message = format!("effect {what} ignored - effect syntax is deprecated");
        self.diagnostics.warning(self.peek().span, "effects-syntax", message);
    }

    /// Whether a technique or a state object comes next.
    pub(super) fn at_effect_declaration(&self) -> bool {
        let mut words = (self.position..).map(|index| self.token(index));
        let name = words.find(|token| !matches!(token.word(), Some(Word::Modifier(_)))).and_then(|it| it.identifier());
        name.is_some_and(|name| {
            (is_technique(name.as_str()) || is_effect_type(name.as_str())) && self.scopes.declared(name).is_none()
        })
    }

    pub(super) fn skip_effect_declaration(&mut self) -> Parsed<()> {
        let ends_at_brace = is_technique(self.peek().text());
        self.warn_of_effect(if ends_at_brace { "technique" } else { "object" });
        loop {
            match self.peek().kind {
                Kind::OpenBrace if ends_at_brace => return self.skip_braces(),
                Kind::OpenBrace => self.skip_braces()?,
                Kind::Less => self.skip_effect_annotation()?,
                Kind::Semicolon | Kind::CloseBrace | Kind::End => return self.expect_semicolon("declaration"),
                _ => self.position += 1,
            }
        }
    }

    /// `< string name = "…"; >`.
    pub(super) fn skip_effect_annotation(&mut self) -> Parsed<()> {
        if !self.at(Kind::Less) {
            return Ok(());
        }
        self.warn_of_effect("annotation");
        let open = self.advance().span;
        while !self.eat(Kind::Greater) {
            while !self.eat(Kind::Semicolon) {
                if self.advance().kind == Kind::End {
                    return self.fail(open, "expected '>' to close this effect annotation");
                }
            }
        }
        Ok(())
    }

    /// What may follow a variable's name: an annotation, `{ states }` or `= sampler_state { states }`.
    pub(super) fn skip_effect_suffixes(&mut self, context: Context) -> Parsed<()> {
        if context == Context::Namespace {
            self.skip_effect_annotation()?;
        }
        if self.at(Kind::Equal) && self.ahead(1).text() == "sampler_state" {
            self.position += 2;
        } else if !self.at(Kind::OpenBrace) {
            return Ok(());
        }
        self.warn_of_effect("state block");
        self.skip_braces()
    }
}
