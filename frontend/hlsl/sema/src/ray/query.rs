//! `RayQuery`. A variable gets a new query where it is declared, and its copies stand for the same one.

use super::RayFunction;
use crate::build::Values;
use crate::checker::{Checked, Checker, Value};
use crate::template::Argument;
use crate::tree::{RayOperation, Type};
use crate::type_syntax::Qualified;
use crate::types::Kind;
use hlsl_language::Keyword;
use hlsl_language::ray::RayValue;
use hlsl_syntax::{Span, ast};

/// The most queries that one variable may hold. Each is allocated by an operation of its own.
const MOST_QUERIES: u64 = 1 << 16;

fn query_function(name: &str, flags: u32) -> Option<RayFunction> {
    let getter = |&value: &RayValue| {
        [false, true].into_iter().zip(value.row().methods).find_map(|(committed, method)| {
            RayFunction::giving(value, RayOperation::QueryValue { value, committed }, method, name)
        })
    };
    Some(RayFunction::from(match name {
        "TraceRayInline" => RayOperation::TraceInline { flags },
        "Proceed" => RayOperation::Proceed,
        "Abort" => RayOperation::Abort,
        "CommitNonOpaqueTriangleHit" => RayOperation::CommitTriangle,
        "CommitProceduralPrimitiveHit" => RayOperation::CommitProcedural,
        _ => return RayValue::ALL.iter().find_map(getter),
    }))
}

impl<'a> Checker<'a, '_> {
    pub(crate) fn ray_query_type(&mut self, name: ast::Identifier<'a>, arguments: &[Argument]) -> Checked<Qualified> {
        let [flags] = arguments else { return self.error(name.span, "'RayQuery' takes one constant, its ray flags") };
        let flags = self.integer_argument(flags, name.span)? as u32;
        Ok(self.types.intern(Kind::RayQuery { flags }).into())
    }

    fn query_count(&self, ty: Type) -> u64 {
        match self.types.kind(ty) {
            _ if !self.holds_resources(ty) => 0,
            Kind::RayQuery { .. } => 1,
            Kind::Array { element, length } => self.query_count(element).saturating_mul(length.unwrap_or(1).into()),
            Kind::Struct(id) => {
                let counts = self.types.structure(id).members.iter().map(|member| self.query_count(member.ty));
                counts.fold(0, u64::saturating_add)
            }
            _ => 0,
        }
    }

    pub(crate) fn holds_queries(&self, ty: Type) -> bool {
        self.query_count(ty) > 0
    }

    /// What a variable with no initialiser starts as, if it holds queries.
    pub(crate) fn new_queries(&mut self, ty: Type, span: Span) -> Checked<Option<Value<'a>>> {
        match self.query_count(ty) {
            0 => Ok(None),
            1..=MOST_QUERIES if !self.is_unsized(ty) => {
                Ok(self.may_flatten(ty, span).then(|| self.with_new_queries(ty, span)))
            }
            _ => self.error(span, "an array of ray queries must have a small, fixed size"),
        }
    }

    pub(crate) fn with_new_queries(&self, ty: Type, span: Span) -> Value<'a> {
        let parts: Values<'a> = match self.types.kind(ty) {
            Kind::RayQuery { flags } => return self.ray_node(RayOperation::AllocateQuery { flags }, &[], ty, span),
            Kind::Array { element, length: Some(length) } if self.holds_queries(ty) => {
                (0..length).map(|_| self.with_new_queries(element, span)).collect()
            }
            Kind::Struct(id) if self.holds_queries(ty) => {
                self.types.structure(id).members.iter().map(|member| self.with_new_queries(member.ty, span)).collect()
            }
            _ => return self.zero(ty, span),
        };
        self.construct(&parts, ty, span)
    }

    pub(crate) fn query_method(
        &mut self,
        query: Value<'a>,
        flags: u32,
        name: ast::Identifier<'a>,
        arguments: &'a [ast::Expression<'a>],
    ) -> Checked<Value<'a>> {
        let Some(function) = query_function(name.symbol.as_str(), flags) else {
            return self.error(name.span, format!("no member named '{}' in '{}'", name.symbol, self.show(query.ty)));
        };
        let actuals = self.actuals(arguments)?;
        if actuals.len() != function.slots().len() {
            return self.no_matching_method(name);
        }
        self.apply_ray_function(function, Some(query), &actuals, name.span)
    }
}
