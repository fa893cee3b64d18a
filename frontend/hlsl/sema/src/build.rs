//! Making nodes of the typed tree from operands that are known to fit. Constants fold here.

use crate::checker::{Checker, Value};
use crate::numeric::{Basic, Form};
use crate::tree::ExpressionKind::{self, *};
use crate::tree::{Expression, LocalId, Shape, Statement, StatementKind, Temporary, Type};
use hlsl_language::intrinsic::Constants;
use hlsl_language::{self as language, Intrinsic, Scalar};
use hlsl_syntax::Span;
use smallvec::SmallVec;

/// The statements of a `Sequence` in the making.
pub(crate) type Steps<'a> = Vec<Statement<'a>>;
pub(crate) type Values<'a> = SmallVec<[Value<'a>; 4]>;

impl<'a> Checker<'a, '_> {
    pub(crate) fn node(&self, kind: ExpressionKind<'a>, ty: Type, span: Span) -> Value<'a> {
        self.arena.alloc(Expression { kind, ty, span })
    }

    /// The same expression as another type of the same shape.
    pub(crate) fn retype(&self, value: Value<'a>, ty: Type) -> Value<'a> {
        if value.ty == ty { value } else { self.node(value.kind, ty, value.span) }
    }

    pub(crate) fn constant(&self, scalars: &[language::Constant], ty: Type, span: Span) -> Value<'a> {
        self.node(Constant(self.arena.alloc_slice_copy(scalars)), ty, span)
    }

    pub(crate) fn number(&self, value: i64, basic: Basic, span: Span) -> Value<'a> {
        self.constant(&[language::Constant::from_i64(basic.scalar(), value)], Type::scalar(basic), span)
    }

    pub(crate) fn zero(&self, ty: Type, span: Span) -> Value<'a> {
        match self.arithmetic(ty) {
            Some(numeric) => {
                let zero = language::Constant::zero(numeric.basic.scalar());
                self.node(Constant(self.arena.alloc_slice_fill_copy(numeric.count().into(), zero)), ty, span)
            }
            None => self.node(Zero, ty, span),
        }
    }

    /// The scalars of an expression, if they are known.
    pub(crate) fn known(&self, value: Value<'a>) -> Option<&'a [language::Constant]> {
        match value.kind {
            Constant(scalars) => Some(scalars),
            Zero if self.leaf_count(value.ty) == 0 => Some(&[]),
            Global(id) => match self.globals[id.index()].storage {
                crate::tree::Storage::Static { initial, constant: true } => initial,
                _ => None,
            },
            Member { base, index } => {
                let scalars = self.known(base)?;
                let members = &self.types.structure(self.struct_id(base.ty)?).members[..index as usize];
                self.part_of(scalars, members.iter().map(|member| self.stored_count(member.ty)).sum(), value.ty)
            }
            Index { base, index } => {
                let index = u64::try_from(self.known_integer(index)?).ok()?;
                self.part_of(self.known(base)?, index.checked_mul(self.stored_count(value.ty))?, value.ty)
            }
            _ => None,
        }
    }

    fn part_of<T>(&self, scalars: &'a [T], start: u64, ty: Type) -> Option<&'a [T]> {
        scalars.get(start as usize..)?.get(..self.stored_count(ty) as usize)
    }

    pub(crate) fn known_integer(&self, value: Value<'a>) -> Option<i64> {
        if let Constant([only]) = value.kind { Some(only.to_i64()) } else { None }
    }

    /// Folds a member or element that is a known number. A known aggregate stays a place, so that a table is not copied.
    fn part(&self, kind: ExpressionKind<'a>, base: Value<'a>, ty: Type, span: Span) -> Value<'a> {
        let part = self.node(kind, ty, span);
        match self.known(part) {
            Some(scalars) if !self.is_aggregate(ty) || !base.is_place() => self.node(Constant(scalars), ty, span),
            _ => part,
        }
    }

    pub(crate) fn member(&self, base: Value<'a>, index: u32, span: Span) -> Value<'a> {
        let members = self.struct_id(base.ty).map_or(&[][..], |id| &self.types.structure(id).members);
        let ty = members[index as usize].ty;
        match base.kind {
            Zero => self.zero(ty, span),
            Construct(operands) if !has_effects(base) => operands[index as usize],
            _ => self.part(Member { base, index }, base, ty, span),
        }
    }

    /// An element of an array, or a row of a matrix, or a component of a vector. `ty` is its type.
    pub(crate) fn element(&self, base: Value<'a>, index: Value<'a>, ty: Type, span: Span) -> Value<'a> {
        match (base.kind, self.known_integer(index)) {
            (Zero, Some(_)) => self.zero(ty, span),
            (Construct(operands), Some(index)) if self.is_aggregate(base.ty) && !has_effects(base) => {
                operands[index as usize]
            }
            _ => self.part(Index { base, index }, base, ty, span),
        }
    }

    pub(crate) fn swizzle(&self, base: Value<'a>, components: &[u8], ty: Type, span: Span) -> Value<'a> {
        let (from, to) = (self.types.shape(base.ty), self.types.shape(ty));
        if from == to && components.iter().copied().eq(0..components.len() as u8) {
            return self.retype(base, ty);
        }
        match base.kind {
            _ if matches!(from, Shape::Scalar(_)) => self.splat(base, ty),
            Constant(scalars) => {
                let picked = components.iter().map(|&component| scalars[usize::from(component)]);
                self.node(Constant(self.arena.alloc_slice_fill_iter(picked)), ty, span)
            }
            Swizzle { base, components: inner } => {
                let composed: SmallVec<[u8; 16]> = components.iter().map(|&outer| inner[usize::from(outer)]).collect();
                self.swizzle(base, &composed, ty, span)
            }
            _ => self.node(Swizzle { base, components: self.arena.alloc_slice_copy(components) }, ty, span),
        }
    }

    pub(crate) fn splat(&self, scalar: Value<'a>, ty: Type) -> Value<'a> {
        match scalar.kind {
            _ if matches!(self.types.shape(ty), Shape::Scalar(_)) => self.retype(scalar, ty),
            Constant(&[value]) => {
                let scalars = self.arena.alloc_slice_fill_copy(self.stored_count(ty) as usize, value);
                self.node(Constant(scalars), ty, scalar.span)
            }
            _ => self.node(Splat(scalar), ty, scalar.span),
        }
    }

    pub(crate) fn construct(&self, operands: &[Value<'a>], ty: Type, span: Span) -> Value<'a> {
        if matches!(self.types.shape(ty), Shape::Scalar(_)) {
            return self.retype(operands[0], ty);
        }
        let known = operands.iter().map(|operand| self.known(operand));
        if known.clone().all(|scalars| scalars.is_some()) {
            let scalars: SmallVec<[_; 16]> = known.flatten().flatten().copied().collect();
            return self.constant(&scalars, ty, span);
        }
        self.node(Construct(self.arena.alloc_slice_copy(operands)), ty, span)
    }

    /// Applies a row that has no `out` parameters.
    pub(crate) fn apply(&self, intrinsic: Intrinsic, arguments: &[Value<'a>], ty: Type, span: Span) -> Value<'a> {
        if let Some(folded) = self.fold(intrinsic, arguments, ty) {
            return self.constant(&folded.components, ty, span);
        }
        let arguments = self.arena.alloc_slice_copy(arguments);
        self.node(ExpressionKind::Intrinsic { intrinsic, arguments, outputs: &[] }, ty, span)
    }

    fn fold(&self, intrinsic: Intrinsic, arguments: &[Value<'a>], ty: Type) -> Option<Constants> {
        let constants = |argument: &Value<'a>| {
            let Constant(scalars) = argument.kind else { return None };
            let form = self.arithmetic(argument.ty)?.form;
            let shape = if form == Form::Vector(1) { Form::Scalar } else { form };
            Some(Constants { shape, components: scalars.into() })
        };
        let operands: SmallVec<[Constants; 3]> = arguments.iter().map(constants).collect::<Option<_>>()?;
        let scalar = self.arithmetic(ty).filter(|_| !operands.is_empty())?.basic.scalar();
        let is_double = |operand: &Constants| operand.numeric().scalar == Scalar::F64;
        if scalar != Scalar::F64 || !is_double(&operands[0]) || intrinsic.row().signature.scalars.contains(scalar) {
            return intrinsic.evaluate(&operands, scalar)?.into_iter().next();
        }
        // These are literals, in a function that has no form for doubles. Only the plainest fold in full precision.
        let scalars = operands.iter().map(|operand| (operand.shape == Form::Scalar).then(|| operand.components[0]));
        if let Some(exact) = scalars.collect::<Option<SmallVec<[_; 3]>>>().and_then(|scalars| intrinsic.fold(&scalars))
        {
            return Some(exact.into());
        }
        let cast = |value: &Constants, to| Constants {
            components: value.components.iter().map(|scalar| scalar.cast(to)).collect(),
            ..*value
        };
        let singles: SmallVec<[Constants; 3]> = operands.iter().map(|operand| cast(operand, Scalar::F32)).collect();
        Some(cast(intrinsic.evaluate(&singles, Scalar::F32)?.first()?, scalar))
    }

    pub(crate) fn temporary(&self) -> Temporary {
        Temporary(self.temporaries.replace(self.temporaries.get() + 1))
    }

    /// Evaluates a value now, and gives an expression that may stand for it any number of times.
    pub(crate) fn bind(&self, steps: &mut Steps<'a>, value: Value<'a>) -> Value<'a> {
        match value.kind {
            Constant(_) | Zero | Bound(_) | Uniform(_) => value,
            Heap { index, globally_coherent, normalization } if self.is_descriptor(value.ty) => self.node(
                Heap { index: self.bind(steps, index), globally_coherent, normalization },
                value.ty,
                value.span,
            ),
            _ => match self.known(value) {
                Some(scalars) => self.node(Constant(scalars), value.ty, value.span),
                None => {
                    let (value, temporary) = (self.concrete(value), self.temporary());
                    steps.push(Statement { kind: StatementKind::Bind(temporary, value), span: value.span });
                    self.node(Bound(temporary), value.ty, value.span)
                }
            },
        }
    }

    /// As [`Self::bind`], for a place, which is not read. Its last swizzle or bit-field stays in sight.
    pub(crate) fn alias(&self, steps: &mut Steps<'a>, place: Value<'a>) -> Value<'a> {
        let kind = match place.kind {
            Local(_) | Global(_) | This | Aliased(_) => return place,
            Member { base, index } => Member { base: self.alias(steps, base), index },
            Swizzle { base, components } => Swizzle { base: self.alias(steps, base), components },
            BitField { base, offset, width } => BitField { base: self.alias(steps, base), offset, width },
            Convert(bits) => Convert(self.alias(steps, bits)),
            _ => {
                let temporary = self.temporary();
                steps.push(Statement { kind: StatementKind::Alias(temporary, place), span: place.span });
                Aliased(temporary)
            }
        };
        self.node(kind, place.ty, place.span)
    }

    /// Makes a variable with no name.
    pub(crate) fn scratch(
        &mut self,
        steps: &mut Steps<'a>,
        ty: Type,
        initial: Option<Value<'a>>,
        span: Span,
    ) -> Value<'a> {
        let local = self.new_local(crate::tree::Local { name: "", span, ty, precise: false });
        steps.push(Statement { kind: StatementKind::Declare(local, initial), span });
        self.node(Local(local), ty, span)
    }

    pub(crate) fn new_local(&mut self, local: crate::tree::Local<'a>) -> LocalId {
        self.locals.push(local);
        LocalId(self.locals.len() as u32 - 1)
    }

    /// Converts a value and stores it. The target may be a bit-field that is read through a conversion.
    pub(crate) fn assign(&self, target: Value<'a>, value: Value<'a>, span: Span) -> Value<'a> {
        let value = self.convert(value, target.ty);
        match target.kind {
            Convert(bits) => self.convert(self.assign(bits, value, span), target.ty),
            _ => self.node(Assign { value, target }, target.ty, span),
        }
    }

    pub(crate) fn evaluate(&self, steps: &mut Steps<'a>, value: Value<'a>) {
        if has_effects(value) {
            steps.push(Statement { kind: StatementKind::Evaluate(self.discarded(value)), span: value.span });
        }
    }

    /// An expression with the effects of `value`, and a type that exists at run time.
    pub(crate) fn discarded(&self, value: Value<'a>) -> Value<'a> {
        match value.kind {
            Heap { index, .. } if self.is_descriptor(value.ty) => index,
            _ => self.concrete(value),
        }
    }

    pub(crate) fn sequence(&self, steps: &[Statement<'a>], result: Value<'a>) -> Value<'a> {
        match result.kind {
            _ if steps.is_empty() => result,
            // An entry of a heap has no type yet, so it cannot be the value of anything else.
            Heap { index, globally_coherent, normalization } if self.is_descriptor(result.ty) => self.node(
                Heap { index: self.sequence(steps, index), globally_coherent, normalization },
                result.ty,
                result.span,
            ),
            _ => self.sequence_node(steps, result),
        }
    }

    /// The value of an expression, which is no longer a place.
    pub(crate) fn read(&self, value: Value<'a>) -> Value<'a> {
        if value.is_place() { self.sequence_node(&[], value) } else { value }
    }

    fn sequence_node(&self, steps: &[Statement<'a>], result: Value<'a>) -> Value<'a> {
        if result.ty == Type::VOID {
            let mut steps = steps.to_vec();
            self.evaluate(&mut steps, result);
            return self.effects(&steps, result.span);
        }
        let statements = self.arena.alloc_slice_copy(steps);
        self.node(Sequence { statements, result: Some(result) }, result.ty, result.span)
    }

    /// Statements as a `void` expression.
    pub(crate) fn effects(&self, steps: &[Statement<'a>], span: Span) -> Value<'a> {
        self.node(Sequence { statements: self.arena.alloc_slice_copy(steps), result: None }, Type::VOID, span)
    }
}

/// Whether evaluating an expression might do more than give its value.
pub(crate) fn has_effects(value: Value<'_>) -> bool {
    match value.kind {
        Constant(_) | Zero | Bound(_) | Uniform(_) | Local(_) | Global(_) | This | Aliased(_) => false,
        Member { base, .. } | Swizzle { base, .. } | BitField { base, .. } => has_effects(base),
        Contents(operand) | Convert(operand) | Splat(operand) | Heap { index: operand, .. } => has_effects(operand),
        Index { base, index } | Element { resource: base, index, sample: None } => {
            has_effects(base) || has_effects(index)
        }
        Construct(operands) => operands.iter().copied().any(has_effects),
        ExpressionKind::Intrinsic { intrinsic, arguments, outputs: [] } => {
            intrinsic.row().effects != language::intrinsic::Effects::Pure || arguments.iter().copied().any(has_effects)
        }
        Conditional { condition, then, otherwise } => [condition, then, otherwise].into_iter().any(has_effects),
        Sequence { statements: [], result } => result.is_some_and(has_effects),
        _ => true,
    }
}
