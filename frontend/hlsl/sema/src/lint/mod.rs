//! Warnings about code that is valid, and seldom what was meant. Each that has one of DXC's names is given only where
//! DXC gives it, so that a build with `-WX` keeps passing.

mod uninitialized;

pub(crate) use uninitialized::Unwritten;

use crate::build::has_effects;
use crate::checker::{Checker, Value};
use crate::numeric::Basic;
use crate::tree::{ExpressionKind, Type};
use hlsl_language::LanguageVersion;
use hlsl_syntax::Span;
use hlsl_syntax::ast::{self, BinaryOperator, ExpressionKind as Syntax, IntegerLiteral, UnaryOperator};

/// The width of a type, unless no conversion to or from it counts as narrowing.
fn width(basic: Basic) -> Option<u32> {
    (basic != Basic::Bool && !basic.is_literal()).then(|| basic.scalar().bits())
}

impl<'a> Checker<'a, '_> {
    /// Looks at a value that is implicitly converted to be stored, passed or returned.
    pub(crate) fn lint_conversion(&mut self, syntax: &ast::Expression<'a>, value: Value<'a>, to: Type) {
        let Some((from, target)) = value.ty.numeric().zip(to.numeric()).filter(|_| value.ty != to) else { return };
        if width(from.basic).zip(width(target.basic)).is_some_and(|(from, to)| to < from) {
            let (from, to) = (self.show(value.ty), self.show(to));
            let message = format!("conversion from larger type '{from}' to smaller type '{to}', possible loss of data");
            self.warn(syntax.span, "conversion", message);
        }
        let literal = if let Syntax::Unary(UnaryOperator::Negate, operand) = syntax.kind { operand } else { syntax };
        let ExpressionKind::Constant(&[old]) = value.kind else { return };
        let new = old.cast(target.basic.scalar());
        let flag = match literal.kind {
            _ if !target.basic.is_integer() || target.count() > 1 || target.basic.is_minimum_precision() => return,
            Syntax::Float(..) if new.to_f64() != old.to_f64() => "literal-conversion",
            // A change of sign alone is how masks are written.
            Syntax::Integer(written)
                if written.value.checked_shr(new.scalar().bits()).is_some_and(|lost| lost != 0) =>
            {
                "constant-conversion"
            }
            _ => return,
        };
        let message = format!("implicit conversion to '{}' changes the value from {old} to {new}", self.show(to));
        self.warn(syntax.span, flag, message);
    }

    /// `float3 v = (1, 2, 3)`.
    pub(crate) fn lint_initializer(&mut self, syntax: &ast::Expression<'a>, ty: Type) {
        if matches!(syntax.kind, Syntax::Comma(..)) && ty.numeric().is_some_and(|numeric| numeric.count() > 1) {
            let message = format!("a comma expression gives only its last value; did you mean '{}(…)'?", self.show(ty));
            self.warn(syntax.span, "comma-in-init", message);
        }
    }

    /// Looks at an expression that is a whole statement.
    pub(crate) fn lint_discarded(&mut self, syntax: &ast::Expression<'a>, value: Value<'a>) {
        if value.ty == Type::VOID || syntax.span.is_in_macro() || self.context.instantiation.is_some() {
            return;
        }
        let (flag, message) = match (syntax.kind, value.kind) {
            _ if has_effects(value) => return,
            (Syntax::Binary(BinaryOperator::Equal, ..), _) => {
                ("unused-comparison", "the result of this comparison is unused; did you mean '='?")
            }
            (Syntax::Binary(..) | Syntax::Name(_), _) | (Syntax::Call(..), ExpressionKind::Intrinsic { .. }) => {
                ("unused-value", "the result of this expression is unused")
            }
            _ => return,
        };
        self.warn(syntax.span, flag, message);
    }

    /// `1 << n`, whose type nothing decides.
    pub(crate) fn lint_shift(&mut self, left: &ast::Expression<'a>, right: Value<'a>, span: Span) {
        let is_bare = matches!(left.kind, Syntax::Integer(IntegerLiteral { unsigned: false, longs: 0, .. }));
        if is_bare
            && !self.since(LanguageVersion::V202x)
            && self.known(right).is_none()
            && right.ty.numeric().is_some_and(|count| !count.basic.is_literal())
        {
            self.warn(
                span,
                "ambig-lit-shift",
                "the type of this shift is ambiguous; give the literal a suffix, as in '1u'",
            );
        }
    }

    pub(crate) fn lint_integer(&mut self, literal: IntegerLiteral, span: Span) {
        let fills_word = matches!(literal.value.leading_zeros(), 0 | 32);
        if fills_word && !literal.decimal && !literal.unsigned && !self.since(LanguageVersion::V202x) {
            self.warn(span, "hlsl-legacy-literal", "this literal is signed up to HLSL 2021, and unsigned from 202x");
        }
    }
}
