//! `[clipplanes]`: planes in constant buffers, from which a vertex shader gets its clip distances.

use crate::checker::{Checked, Checker, Value};
use crate::numeric::Basic;
use crate::scope::ScopeId;
use crate::tree::{Expression, ExpressionKind, Type};
use hlsl_syntax::ast;

const MOST_PLANES: usize = 6;

fn is_part_of_uniform(plane: &Expression<'_>) -> bool {
    match plane.kind {
        ExpressionKind::Uniform(_) | ExpressionKind::Global(_) => true,
        ExpressionKind::Member { base, .. } | ExpressionKind::Contents(base) => is_part_of_uniform(base),
        ExpressionKind::Index { base, index } => {
            matches!(index.kind, ExpressionKind::Constant(_)) && is_part_of_uniform(base)
        }
        _ => false,
    }
}

impl<'a> Checker<'a, '_> {
    pub(crate) fn clip_planes(&mut self, attribute: &ast::Attribute<'a>) -> Checked<&'a [Value<'a>]> {
        if !(1..=MOST_PLANES).contains(&attribute.arguments.len()) {
            return self.error(attribute.name.span, format!("'clipplanes' takes from 1 to {MOST_PLANES} planes"));
        }
        let planes = attribute.arguments.iter().map(|syntax| {
            let plane = self.in_scope(ScopeId::FILE, |checker| checker.expression(syntax))?;
            if !is_part_of_uniform(plane) {
                return self.error(syntax.span, "a clip plane must be a global, or a member or fixed element of one");
            }
            if plane.ty != Type::vector(Basic::Float, 4) {
                return self
                    .error(syntax.span, format!("a clip plane must be a float4, not '{}'", self.show(plane.ty)));
            }
            Ok(plane)
        });
        let planes = planes.collect::<Checked<Vec<_>>>()?;
        Ok(self.arena.alloc_slice_copy(&planes))
    }
}
