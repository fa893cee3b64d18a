//! `[raypayload]`, and the `read(…)` and `write(…)` of its fields.

use crate::attribute::is_named;
use crate::checker::Checker;
use crate::tree::{StructId, Type};
use hlsl_language::ray::{PayloadAccess, PayloadUser};
use hlsl_language::{Keyword, ShaderModel};
use hlsl_syntax::Span;
use hlsl_syntax::ast::{self, Annotation, Modifier};

const IGNORED: &str = "payload access qualifiers ignored: they need lib_6_7, or lib_6_6 and -enable-payload-qualifiers";

/// Whether what one user writes can reach another. The caller is both the first and the last.
fn reaches(writer: PayloadUser, reader: PayloadUser) -> bool {
    matches!(writer, PayloadUser::Caller | PayloadUser::AnyHit) || reader == PayloadUser::Caller
}

fn has_qualifiers(syntax: &ast::Variable<'_>) -> bool {
    syntax.annotations.iter().any(|annotation| matches!(annotation, Annotation::PayloadAccess { .. }))
}

impl<'a> Checker<'a, '_> {
    pub(super) fn heeds_payload_qualifiers(&self) -> bool {
        let profile = self.options.profile;
        profile.is_library() && self.source.payload_qualifiers.unwrap_or(profile.model >= ShaderModel(6, 7))
    }

    /// The struct, if it is a `[raypayload]` whose qualifiers are heeded.
    pub(super) fn qualified_payload(&self, ty: Type) -> Option<StructId> {
        let is_qualified =
            |&id: &StructId| self.types.structure(id).members.iter().any(|it| it.payload_access.is_some());
        self.struct_id(ty).filter(is_qualified)
    }

    /// For a variable that is no field.
    pub(crate) fn refuse_payload_access(&mut self, syntax: &ast::Variable<'a>) {
        if has_qualifiers(syntax) {
            self.report(syntax.name.span(), "payload access qualifiers are only allowed on the fields of a struct");
        }
    }

    /// Reads the qualifiers of a struct that has just been defined. They are checked even where they are ignored.
    pub(crate) fn qualify_payload(&mut self, id: StructId, syntax: &ast::Record<'a>) {
        let attribute = syntax.attributes.iter().find(|attribute| is_named(attribute, "raypayload"));
        let is_heeded = attribute.is_some() && self.heeds_payload_qualifiers();
        if is_heeded {
            self.types.structs[id.index()]
                .members
                .iter_mut()
                .for_each(|it| it.payload_access = Some(Default::default()));
        } else if let Some(attribute) = attribute
            && self.options.profile.is_library()
            && !self.targets_vulkan()
            && !self.diagnostics.iter().any(|earlier| earlier.message == IGNORED)
        {
            self.warn(attribute.name.span, "payload-access-qualifier", IGNORED);
        }
        for member in syntax.members.unwrap_or_default() {
            match member {
                ast::Declaration::Variable(field) if !field.ty.modifiers.contains(Modifier::Static) => {
                    let access = self.payload_access(field);
                    if is_heeded {
                        self.qualify_field(id, field, access);
                    }
                }
                _ => {}
            }
        }
    }

    fn qualify_field(&mut self, id: StructId, field: &ast::Variable<'a>, access: PayloadAccess) {
        let ast::Identifier { symbol, span } = field.name.last.name;
        let member = self.types.structs[id.index()].members.iter_mut().find(|member| symbol == member.name);
        let ty = member.map(|member| {
            member.payload_access = Some(access);
            member.ty
        });
        let fault = match (ty.and_then(|ty| self.qualified_payload(ty)), has_qualifiers(field)) {
            // Vulkan has no use for them.
            _ if self.targets_vulkan() => return,
            (Some(_), true) => "is a payload itself, so it cannot have access qualifiers",
            (None, false) => "has no payload access qualifiers",
            _ => return,
        };
        self.report(span, format!("payload field '{symbol}' {fault}"));
    }

    fn payload_access(&mut self, field: &ast::Variable<'a>) -> PayloadAccess {
        let (mut access, mut seen, mut named) = (PayloadAccess::default(), [false; 2], Vec::new());
        for annotation in field.annotations {
            let Annotation::PayloadAccess { write, stages } = *annotation else { continue };
            if std::mem::replace(&mut seen[usize::from(write)], true) {
                let word = if write { "write" } else { "read" };
                self.report(field.name.span(), format!("payload access qualifier '{word}' has already been defined"));
            }
            for &ast::Identifier { symbol, span } in stages {
                let Some(user) = PayloadUser::from_word(symbol.as_str()) else {
                    self.report(span, format!("expected 'caller', 'closesthit', 'miss' or 'anyhit', not '{symbol}'"));
                    return access;
                };
                access.allow(user, write);
                named.push((user, write, span));
            }
        }
        named.into_iter().for_each(|(user, write, span)| self.require_partner(access, user, write, span));
        access
    }

    /// Whoever writes a field needs someone later to read it, and the reverse.
    fn require_partner(&mut self, access: PayloadAccess, user: PayloadUser, write: bool, span: Span) {
        let is_partner = |&other: &PayloadUser| match write {
            true => access.reads(other) && reaches(user, other),
            false => access.writes(other) && reaches(other, user),
        };
        if !PayloadUser::ALL.iter().any(is_partner) {
            let (word, partner) = if write { ("write", "consumer") } else { ("read", "producer") };
            self.report(span, format!("this field is qualified '{word}' for '{user}' but has no valid {partner}"));
        }
    }
}
