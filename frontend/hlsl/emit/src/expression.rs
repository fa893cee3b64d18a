//! Expressions, as values.

use crate::declaration::bits_of;
use crate::function::{Emitter, directions};
use hlsl_dialect::{self as hlsl, Hlsl, IntrinsicOp, constant_index};
use hlsl_ir::control::RESULT;
use hlsl_ir::property::NAME;
use hlsl_ir::{Type, TypeKind, Value, Values};
use hlsl_language::intrinsic::Emits;
use hlsl_language::{AtomicOperation, Intrinsic};
use hlsl_resource_dialect::{self as resource, Resource};
use hlsl_sema::tree::{self, Direction, Expression, ExpressionKind, FunctionId, GlobalId, Temporary};

impl<'c> Emitter<'_, 'c, '_> {
    /// The value of an expression that is not `void`.
    pub(crate) fn value(&mut self, expression: &Expression<'_>) -> Value<'c> {
        self.evaluate(expression).expect("the checker lets no operand be void")
    }

    pub(crate) fn values(&mut self, expressions: &[&Expression<'_>]) -> Values<'c> {
        expressions.iter().map(|expression| self.value(expression)).collect()
    }

    /// Evaluates an expression for its effects. A place is not read.
    pub(crate) fn discard_result(&mut self, expression: &Expression<'_>) {
        match expression.kind {
            ExpressionKind::Sequence { statements, result } => {
                self.statements(statements);
                result.into_iter().for_each(|result| self.discard_result(result));
            }
            _ if self.is_in_memory(expression) => _ = self.place(expression),
            _ => _ = self.evaluate(expression),
        }
    }

    /// The value of an expression, unless it is `void`.
    pub(crate) fn evaluate(&mut self, expression: &Expression<'_>) -> Option<Value<'c>> {
        use ExpressionKind::*;
        match expression.kind {
            Intrinsic { intrinsic, arguments, outputs } => self.intrinsic(intrinsic, arguments, outputs, expression),
            Call { function, arguments } => self.call(function, arguments, expression),
            Spirv(instruction) => self.spirv_instruction(instruction, expression),
            Method(call) => self.method(call, expression),
            Conditional { condition, then, otherwise } => self.conditional(condition, [then, otherwise], expression),
            Sequence { statements, result } => {
                self.statements(statements);
                result.and_then(|result| self.evaluate(result))
            }
            Print { format, arguments } => {
                let arguments = self.values(arguments);
                let printf = IntrinsicOp(hlsl_language::Intrinsic::Printf);
                self.at(expression.span).create(printf, &arguments, &[]).set(hlsl::FORMAT, format);
                None
            }
            Append { stream, vertex } => self.command(Hlsl::Append, &[stream, vertex], None, expression),
            RestartStrip(stream) => self.command(Hlsl::RestartStrip, &[stream], None, expression),
            SetMeshOutputCounts { vertices, primitives } => {
                self.command(Hlsl::SetMeshOutputCounts, &[vertices, primitives], None, expression)
            }
            DispatchMesh { groups, payload } => self.command(Hlsl::DispatchMesh, groups, Some(payload), expression),
            Node { operation, arguments } => self.node(operation, arguments, expression),
            Ray { operation, arguments } => self.ray(operation, arguments, expression),
            Bound(temporary) => Some(self.bound[&temporary]),
            _ => Some(self.typed_value(expression)),
        }
    }

    /// An operation with no result, whose last operand may be passed by reference.
    fn command(
        &mut self,
        kind: Hlsl,
        values: &[&Expression<'_>],
        reference: Option<&Expression<'_>>,
        expression: &Expression<'_>,
    ) -> Option<Value<'c>> {
        let mut operands = self.values(values);
        if let Some(reference) = reference {
            let place = self.place(reference);
            operands.push(self.pointer(&place));
        }
        self.at(expression.span).create(kind, &operands, &[]);
        None
    }

    /// The kinds of expression that always have a value.
    fn typed_value(&mut self, expression: &Expression<'_>) -> Value<'c> {
        use ExpressionKind::*;
        let (ty, span) = (self.ty(expression.ty), expression.span);
        match expression.kind {
            Constant(scalars) => self.builder.constant(ty, &bits_of(scalars)),
            Zero => self.builder.zero(ty),
            Uniform(global) => self.uniform(global, ty, expression),
            Heap { index, globally_coherent, normalization } => {
                let index = self.value(index);
                let handle = self.at(span).create(Resource::HeapHandle, &[index], &[ty]);
                let handle = handle.with(resource::COHERENT, globally_coherent);
                handle.with_optional(resource::NORMALIZATION, normalization).value()
            }
            Convert(operand) => {
                let operand = self.value(operand);
                self.at(span).cast(operand, ty.expect_scalar())
            }
            Splat(operand) => {
                let operand = self.value(operand);
                self.at(span).splat(ty, operand)
            }
            Construct(operands) => {
                let parts = self.values(operands);
                match ty.kind() {
                    TypeKind::Matrix { .. } => self.at(span).assemble(ty, &mut parts.into_iter()),
                    _ => self.at(span).construct(ty, &parts),
                }
            }
            Atomic { operation, target, compare, value } => self.atomic(operation, target, compare, value, expression),
            Assign { value, target } => {
                let value = self.value(value);
                let place = self.place(target);
                self.at(span);
                self.store(&place, value)
            }
            _ if self.is_in_memory(expression) => {
                let place = self.place(expression);
                self.at(span);
                self.load(&place)
            }
            // It has no value yet if its own initialiser names it.
            Local(id) => self.named_values.get(&id).copied().unwrap_or_else(|| self.builder.undefined(ty)),
            _ => self.part_of_value(expression, ty),
        }
    }

    fn part_of_value(&mut self, expression: &Expression<'_>, ty: Type<'c>) -> Value<'c> {
        use ExpressionKind::*;
        let (Member { base, .. } | Index { base, .. } | Swizzle { base, .. } | BitField { base, .. }) = expression.kind
        else {
            unreachable!("every other expression is a place, or has been handled")
        };
        let whole = self.value(base);
        self.at(expression.span);
        match expression.kind {
            Member { index, .. } => self.builder.extract(whole, index),
            Index { index, .. } => {
                let index = self.value(index);
                match constant_index(index).filter(|&part| whole.ty().part(part).is_some()) {
                    Some(part) if whole.ty().part_count().is_some() => self.at(expression.span).extract(whole, part),
                    _ => self.at(expression.span).index(whole, index),
                }
            }
            Swizzle { components, .. } => self.swizzle(whole, components, ty),
            BitField { offset, width, .. } => self.read_bits(whole, offset, width, ty.expect_scalar()),
            _ => whole,
        }
    }

    fn uniform(&mut self, global: GlobalId, ty: Type<'c>, expression: &Expression<'_>) -> Value<'c> {
        let declaration = self.module.global(global);
        let builder = self.at(expression.span);
        if declaration.is(Resource::Declare) {
            builder.handle(declaration)
        } else {
            builder.create(Hlsl::Specialized, &[], &[ty]).with(hlsl::SYMBOL, declaration.get(NAME)).value()
        }
    }

    fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        arguments: &[&Expression<'_>],
        outputs: &[(Temporary, tree::Type)],
        expression: &Expression<'_>,
    ) -> Option<Value<'c>> {
        let operands = self.values(arguments);
        let ty = self.module.types.unless_void(expression.ty);
        let builder = self.at(expression.span);
        let intrinsic = match intrinsic.row().emits {
            Emits::NonUniform => return Some(builder.value(Hlsl::NonUniform, &operands, operands[0].ty())),
            Emits::Other(other) => other,
            _ => intrinsic,
        };
        match (intrinsic, ty, outputs) {
            (Intrinsic::Bitcast, Some(ty), _) => Some(builder.bitcast(operands[0], ty.expect_scalar())),
            (_, Some(_), []) => Some(builder.intrinsic(intrinsic, &operands)),
            _ => {
                let mut results = builder.intrinsic_op(intrinsic, &operands).results().into_iter();
                let returned = ty.and_then(|_| results.next());
                self.bound.extend(outputs.iter().map(|&(temporary, _)| temporary).zip(results));
                returned
            }
        }
    }

    fn call(
        &mut self,
        id: FunctionId,
        arguments: &[&Expression<'_>],
        expression: &Expression<'_>,
    ) -> Option<Value<'c>> {
        let (function, callee) = (self.program.function(id), self.module.function(id));
        let (mut operands, mut precise_places) = (Values::new(), Vec::new());
        for (argument, direction) in arguments.iter().zip(directions(function)) {
            if direction == Direction::In {
                operands.push(self.value(argument));
            } else {
                let place = self.place(argument);
                operands.push(self.pointer(&place));
                precise_places.extend(place.is_precise_variable().then_some(place));
            }
        }
        let result = callee.try_get(RESULT);
        let op = self.at(expression.span).create(Hlsl::Call, &operands, result.as_slice());
        op.set(hlsl::SYMBOL, callee.get(NAME));
        // The callee does not know that what it wrote is precise.
        for place in precise_places {
            let value = self.load(&place);
            self.store(&place, value);
        }
        result.map(|_| op.value())
    }

    fn conditional(
        &mut self,
        condition: &Expression<'_>,
        arms: [&Expression<'_>; 2],
        expression: &Expression<'_>,
    ) -> Option<Value<'c>> {
        let condition = self.value(condition);
        let ty = self.module.types.unless_void(expression.ty);
        let op = self.at(expression.span).create(Hlsl::If, &[condition], ty.as_slice());
        for (block, arm) in op.blocks().zip(arms) {
            self.inside(block, |this| {
                let value = this.evaluate(arm).filter(|_| ty.is_some());
                this.builder.create(Hlsl::Yield, value.as_slice(), &[]);
            });
        }
        ty.map(|_| op.value())
    }

    fn atomic(
        &mut self,
        operation: AtomicOperation,
        target: &Expression<'_>,
        comparison: Option<&Expression<'_>>,
        value: &Expression<'_>,
        expression: &Expression<'_>,
    ) -> Value<'c> {
        let place = self.place(target);
        let pointer = self.pointer(&place);
        let comparison = [("comparison", comparison.map(|comparison| self.value(comparison)))];
        let value = self.value(value);
        let op =
            self.at(expression.span).create_with_optional(Hlsl::Atomic, &[pointer, value], &comparison, &[value.ty()]);
        op.with(resource::OPERATION, operation).value()
    }
}
