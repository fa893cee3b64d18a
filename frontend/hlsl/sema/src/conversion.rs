//! Which types convert to which, what a conversion costs an overload, and the nodes that perform it.

use crate::build::{Steps, Values};
use crate::checker::{Checked, Checker, Value};
use crate::flatten::LONGEST_STREAM;
use crate::numeric::{self, Basic, Form, Numeric};
use crate::tree::{ExpressionKind, Type};
use crate::types::Kind;
use hlsl_language::{Intrinsic, LanguageVersion};
use hlsl_syntax::Span;
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Implicit,
    Cast,
}

/// The kinds of harm that a conversion does, from the least. Any number of one outweighs all the lesser ones.
#[derive(Clone, Copy)]
enum Harm {
    Nominal,
    Splat,
    Promotion,
    SignLost,
    SignGained,
    Narrowing,
    Widening,
    Truncation,
}

impl Harm {
    fn cost(self) -> u64 {
        1 << (7 * self as u32)
    }
}

impl<'a> Checker<'a, '_> {
    pub(crate) fn converts(&self, from: Type, to: Type, mode: Mode) -> bool {
        let is_cast = mode == Mode::Cast;
        let source = if is_cast { self.arithmetic(from) } else { self.implicitly_arithmetic(from) };
        match (self.types.kind(from), self.types.kind(to)) {
            _ if from == to => true,
            (_, Kind::Void) => is_cast,
            (Kind::Array { element, length }, Kind::Array { element: wanted, length: wanted_length })
                if length.is_none() || wanted_length.is_none() =>
            {
                element == wanted && (length.is_some() || self.holds_resources(element))
            }
            (Kind::Void | Kind::String, _) | (_, Kind::Array { length: None, .. }) => false,
            (_, Kind::Numeric(target)) if let Some(source) = source => numeric::converts(source.form, target.form),
            (_, Kind::Enum { .. }) if source.is_some() => is_cast,
            (Kind::Descriptor { sampler }, Kind::Resource(resource)) => sampler == resource.kind.is_sampler(),
            (Kind::Resource(_), _) if let Some(contents) = self.contents_type(from) => {
                self.resource(to).is_none() && self.converts(contents, to, mode)
            }
            (Kind::Struct(derived), Kind::Struct(base)) if self.base_path(derived, base).is_some() => true,
            _ if is_cast => (self.is_aggregate(from) || self.is_aggregate(to)) && self.flattens(from, to),
            _ => self.is_aggregate(from) && self.is_aggregate(to) && self.has_same_leaves(from, to),
        }
    }

    /// The struct in a `ConstantBuffer<T>` or `TextureBuffer<T>`, which stands for it wherever a value is wanted.
    pub(crate) fn contents_type(&self, ty: Type) -> Option<Type> {
        self.resource(ty).filter(|resource| resource.kind.is_constant_block())?.element
    }

    pub(crate) fn contents(&self, value: Value<'a>) -> Value<'a> {
        self.contents_type(value.ty).map_or(value, |ty| self.node(ExpressionKind::Contents(value), ty, value.span))
    }

    fn leaves(&self, ty: Type, mut limit: u64) -> Vec<(Type, u64)> {
        let mut runs = Vec::new();
        self.leaf_runs(ty, &mut limit, &mut runs);
        runs
    }

    fn has_same_leaves(&self, from: Type, to: Type) -> bool {
        let is_named = |ty| self.struct_id(ty).is_some_and(|id| !self.records[id.index()].is_anonymous);
        let is_strict = is_named(to) || (is_named(from) && self.struct_id(to).is_none());
        let count = self.leaf_count(from);
        !(is_strict && self.since(LanguageVersion::V2021))
            && count == self.leaf_count(to)
            && count <= LONGEST_STREAM
            && self.leaves(from, count) == self.leaves(to, count)
    }

    /// Whether a cast can fill the leaves of one type with a scalar, or with the first leaves of another type.
    fn flattens(&self, from: Type, to: Type) -> bool {
        if self.arithmetic(from).is_some_and(|source| source.count() == 1) {
            return !self.holds_resources(to);
        }
        let count = self.leaf_count(to);
        let objects = |ty| {
            let runs = self.leaves(ty, count).into_iter().scan(0, |end, (leaf, length)| {
                *end += length;
                Some((leaf, length, *end))
            });
            runs.filter(|run| self.arithmetic(run.0).is_none()).collect::<Vec<_>>()
        };
        let is_numeric = !self.holds_resources(from) && !self.holds_resources(to);
        count <= self.leaf_count(from) && (is_numeric || count <= LONGEST_STREAM && objects(from) == objects(to))
    }

    /// What an implicit conversion costs. The overload whose costs have the least sum is chosen.
    pub(crate) fn conversion_cost(&self, from: Type, to: Type) -> u64 {
        if from == to {
            return 0;
        }
        let (Some(source), Some(target)) = (self.arithmetic(from), self.arithmetic(to)) else {
            let path = self.struct_id(from).zip(self.struct_id(to)).and_then(|(from, to)| self.base_path(from, to));
            return path.map_or(Harm::Nominal.cost(), |path| path.len() as u64 * Harm::Truncation.cost());
        };
        let common = source.basic.common(target.basic);
        let is_enum = from.numeric().is_none();
        let harms = [
            (source.count() < target.count()).then_some(Harm::Splat),
            (source.count() > target.count()).then_some(Harm::Truncation),
            (source.form != target.form).then_some(Harm::Nominal),
            step(common, target.basic, Harm::SignLost, Harm::Narrowing),
            match source.basic.promotes_to(common) {
                _ if is_enum => Some(Harm::Widening),
                true => Some(Harm::Promotion),
                false => step(source.basic, common, Harm::SignGained, Harm::Widening),
            },
            (is_enum && source.basic != target.basic).then_some(Harm::Nominal),
        ];
        harms.into_iter().flatten().map(Harm::cost).sum()
    }

    /// Converts implicitly, or else reports what `message` makes of the source and target types' descriptions.
    pub(crate) fn coerce(
        &mut self,
        value: Value<'a>,
        to: Type,
        span: Span,
        message: impl FnOnce(&str, &str) -> String,
    ) -> Checked<Value<'a>> {
        if value.ty == to {
            return Ok(value);
        }
        if !self.converts(value.ty, to, Mode::Implicit) || self.is_unsized(to) {
            return self.error(span, message(&self.show(value.ty), &self.show(to)));
        }
        self.warn_of_truncation(value.ty, to, span);
        Ok(self.convert(value, to))
    }

    pub(crate) fn implicit(&mut self, value: Value<'a>, to: Type, span: Span) -> Checked<Value<'a>> {
        self.coerce(value, to, span, |from, to| format!("cannot implicitly convert from '{from}' to '{to}'"))
    }

    /// Converts the value that something starts with. `what` names that thing: `a variable`.
    pub(crate) fn initialize(&mut self, what: &str, value: Value<'a>, to: Type, span: Span) -> Checked<Value<'a>> {
        let category = if value.is_place() { "lvalue" } else { "rvalue" };
        self.coerce(value, to, span, |from, to| {
            format!("cannot initialize {what} of type '{to}' with an {category} of type '{from}'")
        })
    }

    pub(crate) fn warn_of_truncation(&mut self, from: Type, to: Type, span: Span) {
        if from.numeric().zip(to.numeric()).is_some_and(|(from, to)| to.count() < from.count()) {
            self.warn(span, "conversion", "implicit truncation of vector type");
        }
    }

    pub(crate) fn cast(&mut self, value: Value<'a>, to: Type, span: Span) -> Checked<Value<'a>> {
        if !self.converts(value.ty, to, Mode::Cast) || self.is_unsized(to) {
            return self.error(span, format!("cannot convert from '{}' to '{}'", self.show(value.ty), self.show(to)));
        }
        if value.ty != to && to != Type::VOID {
            self.require_variable_size(to, span)?;
            self.require_variable_size(value.ty, span)?;
        }
        Ok(self.convert(value, to))
    }

    /// Performs a conversion that [`Self::converts`] allows.
    pub(crate) fn convert(&self, value: Value<'a>, to: Type) -> Value<'a> {
        if value.ty == to {
            return value;
        }
        if let (Some(source), Some(target)) = (self.arithmetic(value.ty), self.arithmetic(to)) {
            // As few components as possible are converted.
            let converted = if source.count() == 1 {
                self.reshape(self.convert_components(value, target.basic), target.form)
            } else {
                self.convert_components(self.reshape(value, target.form), target.basic)
            };
            return self.retype(converted, to);
        }
        match (self.types.kind(value.ty), self.types.kind(to)) {
            (_, Kind::Void) => {
                let mut steps = Steps::new();
                self.evaluate(&mut steps, value);
                self.effects(&steps, value.span)
            }
            (Kind::Descriptor { .. }, Kind::Resource(_)) => self.retype(value, to),
            (Kind::Resource(_), _) if self.contents_type(value.ty).is_some() => self.convert(self.contents(value), to),
            (Kind::Struct(derived), Kind::Struct(base)) if let Some(path) = self.base_path(derived, base) => {
                path.into_iter().fold(value, |object, index| self.member(object, index, value.span))
            }
            (Kind::Array { element, length: None }, Kind::Array { length: Some(length), .. }) => {
                if !self.may_flatten(to, value.span) {
                    return self.zero(to, value.span);
                }
                let (mut steps, span) = (Steps::new(), value.span);
                let array = self.bind(&mut steps, value);
                let at = |index: u32| self.element(array, self.number(index.into(), Basic::Uint, span), element, span);
                self.sequence(&steps, self.construct(&(0..length).map(at).collect::<Values<'a>>(), to, span))
            }
            _ => self.flatten_into(value, to),
        }
    }

    fn reshape(&self, value: Value<'a>, form: Form) -> Value<'a> {
        let Some(source) = self.arithmetic(value.ty).filter(|source| source.form != form) else { return value };
        let component = |index: u8| match (source.form, form) {
            _ if source.count() == 1 => 0,
            (Form::Matrix(_, width), Form::Matrix(_, columns)) => index / columns * width + index % columns,
            _ => index,
        };
        let components: SmallVec<[u8; 16]> = (0..numeric::count(form)).map(component).collect();
        self.swizzle(value, &components, Type::new(source.basic, form), value.span)
    }

    pub(crate) fn convert_components(&self, value: Value<'a>, basic: Basic) -> Value<'a> {
        let Some(source) = self.arithmetic(value.ty) else { return value };
        let ty = Type::new(basic, source.form);
        match value.kind {
            _ if source.basic.scalar() == basic.scalar() => self.retype(value, ty),
            ExpressionKind::Constant(scalars) => {
                let scalars = scalars.iter().map(|scalar| scalar.cast(basic.scalar()));
                self.node(ExpressionKind::Constant(self.arena.alloc_slice_fill_iter(scalars)), ty, value.span)
            }
            ExpressionKind::Convert(truth) if basic == Basic::Bool && truth.ty == ty => self.read(truth),
            _ if source.basic.is_literal() && !basic.is_literal() => self.settle(value, source, basic),
            _ => self.node(ExpressionKind::Convert(value), ty, value.span),
        }
    }

    /// Gives a literal the type that it has where nothing else decides.
    pub(crate) fn concrete(&self, value: Value<'a>) -> Value<'a> {
        match value.ty.numeric() {
            Some(source) if source.basic.is_literal() => self.convert_components(value, natural_type(value)),
            _ => value,
        }
    }

    /// Converts an expression of literal type that is not constant, such as `c ? 1 : 2`, by computing it in the type
    /// that is wanted. Computing it as it stands would make the shader need 64-bit arithmetic.
    fn settle(&self, value: Value<'a>, source: Numeric, basic: Basic) -> Value<'a> {
        use ExpressionKind::*;
        let part = |part: Value<'a>| self.convert_components(part, basic);
        let ty = Type::new(basic, source.form);
        let kind = match value.kind {
            Convert(operand) => return part(operand),
            Splat(operand) => Splat(part(operand)),
            Swizzle { base, components } => Swizzle { base: part(base), components },
            Index { base, index } => Index { base: part(base), index },
            Sequence { statements, result } => Sequence { statements, result: result.map(part) },
            Conditional { condition, then, otherwise } => {
                Conditional { condition, then: part(then), otherwise: part(otherwise) }
            }
            Intrinsic { intrinsic: self::Intrinsic::Select, arguments: &[condition, then, otherwise], .. } => {
                return self.apply(self::Intrinsic::Select, &[condition, part(then), part(otherwise)], ty, value.span);
            }
            Intrinsic { intrinsic, arguments, .. } => {
                let working = working_type(intrinsic, value, basic);
                let settled = |argument: &Value<'a>| match argument.ty.numeric() {
                    Some(numeric) if numeric.basic.is_literal() => self.convert_components(argument, working),
                    _ => *argument,
                };
                let arguments: Values<'a> = arguments.iter().map(settled).collect();
                return part(self.apply(intrinsic, &arguments, Type::new(working, source.form), value.span));
            }
            _ => Convert(value),
        };
        self.node(kind, ty, value.span)
    }
}

/// The harm of one of the two steps of a conversion, which goes through the common type.
fn step(from: Basic, to: Basic, sign_change: Harm, other: Harm) -> Option<Harm> {
    let is_exact = |basic: Basic| basic != Basic::Bool && !basic.is_minimum_precision();
    let is_one_kind = is_exact(from) && is_exact(to) && from.is_float() == to.is_float();
    match is_one_kind {
        _ if from == to => None,
        true if from.is_literal() || to.is_literal() => None,
        true if from.is_integer() && from.scalar().bits() == to.scalar().bits() => Some(sign_change),
        _ => Some(other),
    }
}

/// The type in which to compute an operation on literals whose result is wanted as `wanted`.
fn working_type(intrinsic: Intrinsic, value: Value<'_>, wanted: Basic) -> Basic {
    let natural = natural_type(value);
    match wanted {
        Basic::Int64 | Basic::Uint64 if natural.is_integer() => Basic::Int64,
        _ if natural.is_float() && wanted.is_float() && intrinsic.row().signature.scalars.contains(wanted.scalar()) => {
            wanted
        }
        _ => natural,
    }
}

/// `float`, or the first of `int`, `uint` and `int64_t` that holds the literals in an expression.
pub(crate) fn natural_type(value: Value<'_>) -> Basic {
    fn range(value: Value<'_>) -> (i64, i64) {
        use ExpressionKind::*;
        let join = |(low, high): (i64, i64), (other_low, other_high)| (low.min(other_low), high.max(other_high));
        match value.kind {
            _ if value.ty.numeric().is_none_or(|numeric| numeric.basic != Basic::LiteralInt) => (0, 0),
            Constant(scalars) => scalars.iter().map(|scalar| (scalar.to_i64(), scalar.to_i64())).fold((0, 0), join),
            Splat(base) | Swizzle { base, .. } | Index { base, .. } | Sequence { result: Some(base), .. } => {
                range(base)
            }
            Conditional { then, otherwise, .. } => join(range(then), range(otherwise)),
            Intrinsic { arguments, .. } => arguments.iter().copied().map(range).fold((0, 0), join),
            _ => (0, 0),
        }
    }
    match (value.ty.numeric().map(|numeric| numeric.basic), range(value)) {
        (Some(Basic::LiteralFloat), _) => Basic::Float,
        (_, (-0x8000_0000.., ..=0x7fff_ffff)) => Basic::Int,
        (_, (0.., ..=0xffff_ffff)) => Basic::Uint,
        _ => Basic::Int64,
    }
}
