//! Which functions a call sees.
//!
//! A body is checked when its namespace or, for a template, the file has ended. As in C++, it must still not see the
//! overloads that are declared after it, unless the type of an argument leads to them.

use super::Actual;
use crate::checker::Checker;
use crate::numeric::Form;
use crate::scope::{Entity, Overload, ScopeId, ScopeKind, Space};
use crate::tree::Type;
use hlsl_syntax::ast;

impl<'a> Checker<'a, '_> {
    /// What a look-up that has `found` some overloads would have found where the call is written.
    pub(super) fn visible_overloads(
        &self,
        path: &ast::Path<'a>,
        found: &'a [Overload],
        actuals: &[Actual<'a>],
    ) -> &'a [Overload] {
        let is_visible = |overload: &Overload| !self.comes_too_late(*overload, actuals);
        if found.iter().all(is_visible) {
            return found;
        }
        let outer = self.enclosing().filter(|_| !path.is_qualified()).filter_map(|scope| {
            match self.find_in(scope, path.last.name.symbol, Space::Values)? {
                Entity::Functions(overloads) => Some(overloads),
                _ => None,
            }
        });
        match std::iter::once(found).chain(outer).find(|overloads| overloads.iter().any(is_visible)) {
            Some(overloads) => {
                self.arena.alloc_slice_copy(&overloads.iter().copied().filter(is_visible).collect::<Vec<_>>())
            }
            None if !path.is_qualified() && self.intrinsic_cost(path.last.name, actuals).is_some() => &[],
            // The call can mean nothing else.
            None => found,
        }
    }

    fn comes_too_late(&self, overload: Overload, actuals: &[Actual<'a>]) -> bool {
        let (position, owner) = match overload {
            Overload::Function(id) => (self.callables[id.index()].position, self.callables[id.index()].linkage.owner),
            Overload::Template(id) => (self.templates[id.0].position(), self.templates[id.0].owner),
            Overload::Refused(_) => return false,
        };
        let caller = self.context.function.map(|id| &self.callables[id.index()]);
        caller.is_some_and(|caller| {
            let may_lead =
                |actual: &Actual<'a>| caller.instantiation.is_some() && self.may_lead_to(actual.value.ty, owner);
            position > caller.body_position
                && matches!(self.scope(owner).kind, ScopeKind::Namespace(_))
                && !actuals.iter().any(may_lead)
        })
    }

    /// Whether a namespace may be associated with a type. Vectors, matrices and resources belong to the file.
    fn may_lead_to(&self, ty: Type, namespace: ScopeId) -> bool {
        let ty = self.innermost(ty);
        let is_compound = self.struct_id(ty).is_some_and(|id| {
            self.records[id.index()].origin.is_some() || self.types.structure(id).members.iter().any(|it| it.is_base)
        });
        let is_scalar = ty.numeric().is_some_and(|numeric| numeric.form == Form::Scalar);
        is_compound || !is_scalar && self.namespace_of(ty).unwrap_or(ScopeId::FILE) == namespace
    }
}
