//! Initialiser lists, constructors and casts between aggregates. Each takes values apart into a stream of scalars and
//! resources, and builds another type from that stream.

use crate::build::{Steps, Values};
use crate::checker::{Checked, Checker, Value};
use crate::conversion::Mode;
use crate::declaration::Field;
use crate::numeric::Basic;
use crate::tree::{ExpressionKind, StructId, Type};
use crate::types::Kind;
use hlsl_language::Intrinsic;
use hlsl_syntax::{Span, ast};
use std::collections::VecDeque;

/// The most scalars that a variable may hold, or that are handled one by one.
pub(crate) const LONGEST_STREAM: u64 = 1 << 20;
/// The most scalars of aggregates that are handled one by one in a whole program. Each takes some nodes of the tree.
const MOST_FLATTENED: u64 = 1 << 21;

/// How many such scalars there have been, and where they became too many.
#[derive(Clone, Copy, Default)]
pub(crate) struct Flattened {
    scalars: u64,
    too_many_at: Option<Span>,
}

/// Values that have not been used yet. One is taken apart only if it is not wanted whole.
struct Stream<'a> {
    values: VecDeque<Value<'a>>,
    /// Whether the one value fills every leaf.
    repeats: bool,
    /// Whether the leaves of a struct are the integers that hold its bit-fields, as in a cast, and not each field.
    by_words: bool,
    /// The first leaf that did not convert, and the type that it should have had.
    mismatch: Option<(Value<'a>, Type)>,
}

impl<'a> Checker<'a, '_> {
    pub(crate) fn require_variable_size(&mut self, ty: Type, span: Span) -> Checked<()> {
        if self.leaf_count(ty) > LONGEST_STREAM && self.resource(self.innermost(ty)).is_none() {
            let ty = self.show(ty);
            return self
                .error(span, format!("'{ty}' has more than {LONGEST_STREAM} scalars, so only a buffer can hold it"));
        }
        Ok(())
    }

    /// Counts a type that is about to be taken apart or built from its leaves. If that is refused, any value will do in
    /// its place, since [`Self::report_flattening`] ends the compilation.
    pub(crate) fn may_flatten(&self, ty: Type, span: Span) -> bool {
        let mut flattened = self.flattened.get();
        if self.is_aggregate(ty) {
            flattened.scalars = flattened.scalars.saturating_add(self.leaf_count(ty));
        }
        if flattened.scalars > MOST_FLATTENED {
            flattened.too_many_at.get_or_insert(span);
        }
        self.flattened.set(flattened);
        flattened.too_many_at.is_none() || !self.is_aggregate(ty)
    }

    pub(crate) fn report_flattening(&mut self) {
        if let Some(span) = self.flattened.get().too_many_at {
            self.report(
                span,
                format!("this program takes apart or builds aggregates of more than {MOST_FLATTENED} scalars in all"),
            );
        }
    }

    /// Casts to or from an aggregate.
    pub(crate) fn flatten_into(&self, value: Value<'a>, to: Type) -> Value<'a> {
        let repeats = self.arithmetic(value.ty).is_some_and(|source| source.count() == 1);
        let larger = if self.leaf_count(value.ty) > self.leaf_count(to) { value.ty } else { to };
        if repeats && self.known(value).is_some_and(|scalars| scalars[0].bits() == 0)
            || !self.may_flatten(larger, value.span)
        {
            return self.zero(to, value.span);
        }
        let mut steps = Steps::new();
        // The fields were enough, but the integers that hold them are not. DXC then repeats the first.
        let repeats = repeats || self.word_count(value.ty) < self.word_count(to);
        let mut stream =
            Stream { values: [self.bind(&mut steps, value)].into(), repeats, by_words: true, mismatch: None };
        let result = self.take(&mut stream, to, value.span);
        self.sequence(&steps, result)
    }

    /// The number of leaves, with the bit-fields that share an integer counted once.
    fn word_count(&self, ty: Type) -> u64 {
        match self.types.kind(ty) {
            _ if self.leaf_count(ty) == 0 => 0,
            Kind::Array { element, length } => self.word_count(element).saturating_mul(length.unwrap_or(0).into()),
            Kind::Struct(id) => self.types.structure(id).members.iter().map(|member| self.word_count(member.ty)).sum(),
            _ => self.leaf_count(ty),
        }
    }

    /// `(float[2])array = value`, which stores the leaves of a value into the first leaves of a place.
    pub(crate) fn assign_leaves(&self, place: Value<'a>, value: Value<'a>, span: Span) -> Value<'a> {
        if !self.may_flatten(place.ty, span) {
            return value;
        }
        let mut steps = Steps::new();
        let value = self.bind(&mut steps, value);
        let (mut targets, mut sources) = ([self.written_place(&mut steps, place)].into(), [value].into());
        while let (Some(source), Some(target)) =
            (self.next_leaf(&mut sources, false), self.next_leaf(&mut targets, false))
        {
            if self.known(target).is_none() {
                self.evaluate(&mut steps, self.assign(target, source, span));
            }
        }
        self.sequence(&steps, value)
    }

    /// Checks `{ … }`. An array without a length gets one from it.
    pub(crate) fn initializer_list(
        &mut self,
        list: &'a [ast::Expression<'a>],
        ty: Type,
        span: Span,
    ) -> Checked<Value<'a>> {
        let mut values = Vec::with_capacity(list.len());
        self.list_values(list, &mut values)?;
        if !self.holds_resources(ty) {
            values.iter_mut().for_each(|value| *value = self.contents(value));
        }
        let given = self.total_leaves(&values);
        let ty = match self.types.kind(ty) {
            Kind::Array { element, length: None } => {
                let length = given.div_ceil(self.leaf_count(element).max(1));
                self.array_of(element, Some(u32::try_from(length).unwrap_or(u32::MAX)), span)?
            }
            _ => ty,
        };
        self.build_from(&values, ty, span)
    }

    fn total_leaves(&self, values: &[Value<'a>]) -> u64 {
        values.iter().map(|value| self.leaf_count(value.ty)).fold(0, u64::saturating_add)
    }

    fn list_values(&mut self, list: &'a [ast::Expression<'a>], values: &mut Vec<Value<'a>>) -> Checked<()> {
        for item in list {
            match item.kind {
                ast::ExpressionKind::List(inner) => self.list_values(inner, values)?,
                _ => values.push(self.expression(item)?),
            }
        }
        Ok(())
    }

    /// Builds a type from values that have exactly as many leaves.
    pub(crate) fn build_from(&mut self, values: &[Value<'a>], ty: Type, span: Span) -> Checked<Value<'a>> {
        if let Some(empty) = values.iter().find(|value| value.ty == Type::VOID) {
            return self.error(empty.span, format!("cannot convert from 'void' to '{}'", self.show(ty)));
        }
        let (wanted, given) = (self.leaf_count(ty), self.total_leaves(values));
        if wanted != given {
            let amount = if given < wanted { "few" } else { "many" };
            let noun = if wanted == 1 { "element" } else { "elements" };
            let message =
                format!("too {amount} elements in vector initialization (expected {wanted} {noun}, have {given})");
            return self.error(span, message);
        }
        self.require_variable_size(ty, span)?;
        if !self.may_flatten(ty, span) {
            return Ok(self.zero(ty, span));
        }
        let leaf = self.innermost(ty).numeric().map(|numeric| numeric.basic);
        let is_all_scalars =
            leaf.is_some() && values.iter().all(|value| value.ty.numeric().is_some() && self.leaf_count(value.ty) == 1);
        let mut steps = Steps::new();
        let prepare = |&value: &Value<'a>| {
            let value = leaf.map_or(value, |basic| self.convert_components(value, basic));
            if is_all_scalars { value } else { self.bind(&mut steps, value) }
        };
        let mut stream =
            Stream { values: values.iter().map(prepare).collect(), repeats: false, by_words: false, mismatch: None };
        let result = self.take(&mut stream, ty, span);
        match stream.mismatch {
            Some((value, leaf)) => self.implicit(value, leaf, value.span),
            None => Ok(self.sequence(&steps, result)),
        }
    }

    fn take(&self, stream: &mut Stream<'a>, ty: Type, span: Span) -> Value<'a> {
        if self.leaf_count(ty) == 0 {
            return self.zero(ty, span);
        }
        if !stream.repeats
            && let Some(whole) = stream.values.pop_front_if(|value| value.ty == ty)
        {
            return whole;
        }
        let mut parts =
            |part: Type, count: u32| (0..count).map(|_| self.take(stream, part, span)).collect::<Values<'a>>();
        match self.types.kind(ty) {
            Kind::Array { element, length } => self.construct(&parts(element, length.unwrap_or(0)), ty, span),
            Kind::Numeric(numeric) if ty != Type::scalar(numeric.basic) => {
                self.construct(&parts(Type::scalar(numeric.basic), numeric.count().into()), ty, span)
            }
            Kind::Struct(id) => self.construct(&self.take_members(stream, id, span), ty, span),
            _ => self.take_leaf(stream, ty, span),
        }
    }

    fn take_members(&self, stream: &mut Stream<'a>, id: StructId, span: Span) -> Values<'a> {
        let types = self.types.structure(id).members.iter().map(|member| member.ty);
        if stream.by_words {
            return types.map(|ty| self.take(stream, ty, span)).collect();
        }
        let mut members: Values<'a> = types.map(|ty| self.zero(ty, span)).collect();
        for field in &self.records[id.index()].fields {
            let value = self.take(stream, field.ty, span);
            let index = field.member as usize;
            match field.bits {
                None => members[index] = value,
                Some((_, 0)) => {}
                Some((offset, width)) => members[index] = self.insert_bits(members[index], value, offset, width),
            }
        }
        members
    }

    /// Puts a value into bits of `word` that are zero.
    fn insert_bits(&self, word: Value<'a>, value: Value<'a>, offset: u32, width: u32) -> Value<'a> {
        let (ty, span) = (word.ty, value.span);
        let number = |bits: u64| self.convert(self.number(bits as i64, Basic::Uint64, span), ty);
        let bits = self.apply(Intrinsic::And, &[self.convert(value, ty), number(u64::MAX >> (64 - width))], ty, span);
        let bits = self.apply(Intrinsic::Shl, &[bits, number(offset.into())], ty, span);
        self.apply(Intrinsic::Or, &[word, bits], ty, span)
    }

    fn take_leaf(&self, stream: &mut Stream<'a>, ty: Type, span: Span) -> Value<'a> {
        let Some(value) = self.next_leaf(&mut stream.values, stream.by_words) else { return self.zero(ty, span) };
        if stream.repeats {
            stream.values.push_front(value);
        }
        if self.converts(value.ty, ty, Mode::Cast) {
            return self.convert(value, ty);
        }
        stream.mismatch.get_or_insert((value, ty));
        self.zero(ty, span)
    }

    fn next_leaf(&self, values: &mut VecDeque<Value<'a>>, by_words: bool) -> Option<Value<'a>> {
        loop {
            let value = values.pop_front()?;
            let Some(parts) = self.parts(value, by_words) else { return Some(value) };
            parts.into_iter().rev().for_each(|part| values.push_front(part));
        }
    }

    /// The elements, fields or components of a value that may be evaluated many times. A leaf has none.
    fn parts(&self, value: Value<'a>, by_words: bool) -> Option<Values<'a>> {
        let span = value.span;
        Some(match self.types.kind(value.ty) {
            _ if self.leaf_count(value.ty) == 0 => Values::new(),
            Kind::Array { element, length } => (0..length.unwrap_or(0))
                .map(|index| self.element(value, self.number(index.into(), Basic::Uint, span), element, span))
                .collect(),
            Kind::Struct(id) if by_words => (0..self.types.structure(id).members.len() as u32)
                .map(|index| self.member(value, index, span))
                .collect(),
            Kind::Struct(id) => {
                self.records[id.index()].fields.iter().map(|field| self.field(value, field, span)).collect()
            }
            Kind::Numeric(numeric) if value.ty != Type::scalar(numeric.basic) => (0..numeric.count())
                .map(|component| self.swizzle(value, &[component], Type::scalar(numeric.basic), span))
                .collect(),
            _ => return None,
        })
    }

    /// A field of a struct, which may be part of one of its members.
    pub(crate) fn field(&self, object: Value<'a>, field: &Field, span: Span) -> Value<'a> {
        if let Some((_, 0)) = field.bits {
            return self.zero(field.ty, span);
        }
        let base = self.member(object, field.member, span);
        let (Some((offset, width)), Some(declared)) = (field.bits, self.arithmetic(field.ty)) else { return base };
        let is_natural = match self.types.kind(field.ty) {
            Kind::Enum { number, .. } => self.enumerations[number as usize].is_natural,
            _ => false,
        };
        let ty = if declared.basic == Basic::Bool || is_natural { Type::UINT } else { field.ty };
        self.convert(self.node(ExpressionKind::BitField { base, offset, width }, ty, span), field.ty)
    }
}
