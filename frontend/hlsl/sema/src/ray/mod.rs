//! Ray tracing: the intrinsics of its stages, and what they share with ray queries.

mod payload_uses;
mod payload_warnings;
mod qualifiers;
mod query;
mod stage;

use crate::build::{Steps, Values};
use crate::checker::{Checked, Checker, Value};
use crate::expression::Actual;
use crate::numeric::{Basic, Form};
use crate::tree::{ExpressionKind, RayOperation, Resource, Type};
use crate::types::Kind;
use hlsl_language::ray::RayValue;
use hlsl_language::{Access, Intrinsic, Keyword, ResourceKind};
use hlsl_syntax::{Span, ast};

/// What a parameter of a ray-tracing function takes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Slot {
    Uint,
    Float,
    Scene,
    /// A `RayDesc`, whose members become four operands.
    Ray,
    /// Any struct of numbers, which is passed `inout`.
    Payload,
    /// Any struct of numbers.
    Attributes,
}

/// An intrinsic or a method of `RayQuery`, as a call names it.
#[derive(Clone, Copy)]
pub(crate) struct RayFunction {
    operation: RayOperation,
    /// Whether it is the `3x4` form of a matrix.
    is_transposed: bool,
}

impl From<RayOperation> for RayFunction {
    fn from(operation: RayOperation) -> Self {
        Self { operation, is_transposed: false }
    }
}

impl RayFunction {
    /// The function that gives `value`, if `name` spells the name `stem` of its row.
    fn giving(value: RayValue, operation: RayOperation, stem: &str, name: &str) -> Option<Self> {
        let is_matrix = matches!(value.row().ty.shape, Form::Matrix(..));
        let is_transposed = match name.strip_prefix(stem).filter(|_| !stem.is_empty())? {
            "" if !is_matrix || operation == RayOperation::Value(value) => is_matrix,
            "3x4" if is_matrix => true,
            "4x3" if is_matrix => false,
            _ => return None,
        };
        Some(Self { operation, is_transposed })
    }

    fn slots(self) -> &'static [Slot] {
        use Slot::*;
        match self.operation {
            RayOperation::Trace => &[Scene, Uint, Uint, Uint, Uint, Uint, Ray, Payload],
            RayOperation::CallShader => &[Uint, Payload],
            RayOperation::ReportHit => &[Float, Uint, Attributes],
            RayOperation::TraceInline { .. } => &[Scene, Uint, Uint, Ray],
            RayOperation::CommitProcedural => &[Float],
            _ => &[],
        }
    }

    fn result(self) -> Type {
        match self.operation {
            RayOperation::Value(value) | RayOperation::QueryValue { value, .. } => {
                Type::new(Basic::of(value.row().ty.scalar, false), value.row().ty.shape)
            }
            RayOperation::ReportHit | RayOperation::Proceed => Type::BOOL,
            _ => Type::VOID,
        }
    }
}

pub(crate) fn ray_function(name: &str) -> Option<RayFunction> {
    let system_value = |&value| RayFunction::giving(value, RayOperation::Value(value), value.row().function, name);
    Some(RayFunction::from(match name {
        "TraceRay" => RayOperation::Trace,
        "CallShader" => RayOperation::CallShader,
        "ReportHit" => RayOperation::ReportHit,
        "IgnoreHit" => RayOperation::IgnoreHit,
        "AcceptHitAndEndSearch" => RayOperation::AcceptHitAndEndSearch,
        _ => return RayValue::ALL.iter().find_map(system_value),
    }))
}

/// Whether an expression is a call that never returns.
pub(crate) fn ends_shader(value: Value<'_>) -> bool {
    matches!(
        value.kind,
        ExpressionKind::Ray { operation: RayOperation::IgnoreHit | RayOperation::AcceptHitAndEndSearch, .. }
    )
}

impl<'a> Checker<'a, '_> {
    fn ray_node(&self, operation: RayOperation, arguments: &[Value<'a>], ty: Type, span: Span) -> Value<'a> {
        self.node(ExpressionKind::Ray { operation, arguments: self.arena.alloc_slice_copy(arguments) }, ty, span)
    }

    pub(crate) fn ray_call(
        &mut self,
        name: ast::Identifier<'a>,
        function: RayFunction,
        actuals: &[Actual<'a>],
    ) -> Checked<Value<'a>> {
        if actuals.len() != function.slots().len() {
            return self.error(name.span, format!("no matching function for call to '{}'", name.symbol));
        }
        self.apply_ray_function(function, None, actuals, name.span)
    }

    /// There are as many `actuals` as the function has slots.
    fn apply_ray_function(
        &mut self,
        function: RayFunction,
        query: Option<Value<'a>>,
        actuals: &[Actual<'a>],
        span: Span,
    ) -> Checked<Value<'a>> {
        let (mut steps, mut inputs, mut payload) = (Steps::new(), Values::new(), None);
        let mut operands: Values<'a> = query.map(|query| self.bind(&mut steps, query)).into_iter().collect();
        for (&slot, &actual) in function.slots().iter().zip(actuals) {
            let value = self.ray_argument(slot, actual.value)?;
            match slot {
                Slot::Payload => payload = Some(self.output_place(&mut steps, actual, value.ty)?),
                _ => inputs.push(value),
            }
        }
        let count = inputs.len();
        self.order_arguments(&mut steps, &mut inputs, 0..count);
        for (&slot, input) in function.slots().iter().zip(inputs) {
            let input = self.bind(&mut steps, input);
            match slot {
                Slot::Ray => operands.extend((0..4).map(|index| self.member(input, index, span))),
                _ => operands.push(input),
            }
        }
        operands.extend(payload);
        let ty = payload.map_or(function.result(), |payload| payload.ty);
        let mut result = self.ray_node(function.operation, &operands, ty, span);
        if let Some(payload) = payload {
            result = self.convert(self.assign(payload, result, span), Type::VOID);
        } else if function.is_transposed {
            result = self.apply(Intrinsic::Transpose, &[result], Type::new(Basic::Float, Form::Matrix(3, 4)), span);
        }
        Ok(self.sequence(&steps, result))
    }

    fn ray_argument(&mut self, slot: Slot, value: Value<'a>) -> Checked<Value<'a>> {
        let (contents, span) = (self.contents(value), value.span);
        let ty = match slot {
            Slot::Uint => Type::UINT,
            Slot::Float => Type::FLOAT,
            Slot::Scene => {
                let scene = Resource::new(ResourceKind::AccelerationStructure, Access::Read, None);
                self.types.intern(Kind::Resource(scene))
            }
            Slot::Ray if self.is_ray_description(contents.ty) => return Ok(contents),
            Slot::Ray => return self.error(span, format!("expected a 'RayDesc', not '{}'", self.show(value.ty))),
            Slot::Payload | Slot::Attributes if self.is_plain_struct(contents.ty) => return Ok(contents),
            Slot::Payload | Slot::Attributes => {
                return self.error(span, format!("expected a struct of numbers, not '{}'", self.show(value.ty)));
            }
        };
        self.implicit(value, ty, span)
    }

    fn is_plain_struct(&self, ty: Type) -> bool {
        self.struct_id(ty).is_some() && !self.holds_resources(ty)
    }

    fn is_ray_description(&self, ty: Type) -> bool {
        let vector = Type::vector(Basic::Float, 3);
        self.struct_id(ty).map(|id| self.types.structure(id)).is_some_and(|ray| {
            let members = ray.members.iter().map(|member| member.ty);
            ray.name == "RayDesc" && members.eq([vector, Type::FLOAT, vector, Type::FLOAT])
        })
    }
}
