//! The methods of resources.

use crate::function::Emitter;
use hlsl_dialect::Hlsl;
use hlsl_ir::{Op, Space, Type, Types, Value, Values};
use hlsl_language::{ResourceKind, Scalar};
use hlsl_resource_dialect::{self as resource, Handle, Resource};
use hlsl_sema::tree::{Expression, Method, MethodCall, Role};
use smallvec::SmallVec;

/// The name that the rows of the `resource` dialect give an operand.
fn operand_name(role: Role) -> &'static str {
    match role {
        Role::Texture => "texture",
        Role::Sampler => "sampler",
        Role::Coordinate => "coordinate",
        Role::Comparison => "comparison",
        Role::Bias => "bias",
        Role::Level => "level",
        Role::GradientX => "gradient_x",
        Role::GradientY => "gradient_y",
        Role::Offset(number) => ["offset", "offset1", "offset2", "offset3"][usize::from(number)],
        Role::Clamp => "clamp",
        Role::SampleIndex => "sample",
    }
}

fn operation(call: &MethodCall<'_>) -> Resource {
    match call.method {
        Method::Load => Resource::LoadTexel,
        Method::Sample if call.operand(Role::Level).or(call.operand(Role::GradientX)).is_some() => {
            Resource::SampleExplicit
        }
        Method::Sample => Resource::Sample,
        Method::Gather { .. } => Resource::Gather,
        Method::GatherRaw => Resource::GatherRaw,
        Method::LevelOfDetail { .. } => Resource::LevelOfDetail,
        Method::Size => Resource::Size,
        Method::LevelCount => Resource::LevelCount,
        Method::SampleCount => Resource::SampleCount,
        Method::Stride => Resource::Stride,
        Method::SamplePosition => Resource::SamplePosition,
        Method::IncrementCounter | Method::DecrementCounter => Resource::UpdateCounter,
        Method::WriteFeedback => Resource::WriteFeedback,
    }
}

type Named<'c> = SmallVec<[(&'static str, Option<Value<'c>>); 8]>;

impl<'c> Emitter<'_, 'c, '_> {
    pub(crate) fn method(&mut self, call: &MethodCall<'_>, expression: &Expression<'_>) -> Option<Value<'c>> {
        let object = self.value(call.resource);
        let named: Named<'c> =
            call.operands.iter().map(|&(role, it)| (operand_name(role), Some(self.value(it)))).collect();
        let (handle, ty) = (Handle::of_value(object), self.module.types.unless_void(expression.ty));
        let gives_texel =
            matches!(call.method, Method::Load | Method::Sample) && call.operand(Role::Comparison).is_none();
        let texel = handle.texel();
        let result = match (call.method, texel) {
            (_, Some(texel)) if gives_texel => Some(texel),
            (Method::Gather { .. } | Method::GatherRaw, Some(texel)) => {
                ty.map(|ty| ty.with_scalar(texel.expect_scalar()))
            }
            _ => ty,
        };
        let results: Types<'c> =
            result.into_iter().chain(call.status.map(|_| self.module.context.scalar(Scalar::U32))).collect();
        self.at(expression.span);
        let op = match (call.method, texel, named.first()) {
            (Method::Load, None, Some(&(_, Some(index)))) => self.load_from_buffer(object, index, &results),
            _ => self.resource_operation(call, object, named, &results),
        };
        self.bound.extend(call.status.map(|status| (status, op.result(1))));
        let ty = ty?;
        Some(match texel {
            _ if op.value().ty() == ty => op.value(),
            Some(_) if gives_texel => self.builder.texel_to_element(handle, op.value()),
            _ => self.builder.cast(op.value(), ty.expect_scalar()),
        })
    }

    fn resource_operation(
        &mut self,
        call: &MethodCall<'_>,
        object: Value<'c>,
        mut named: Named<'c>,
        results: &[Type<'c>],
    ) -> Op<'c> {
        let kind = operation(call);
        let mut required = Values::from_slice(&[object]);
        for name in &hlsl_ir::OpKind::info(kind).operands[1..] {
            required.extend(named.iter_mut().find(|(given, _)| given == name).and_then(|(_, value)| value.take()));
        }
        let op = self.builder.create_with_optional(kind, &required, &named, results);
        match call.method {
            Method::Gather { component } => op.with(resource::COMPONENT, component),
            Method::LevelOfDetail { clamped } => op.with(resource::CLAMPED, clamped),
            Method::DecrementCounter => op.with(resource::DECREMENT, true),
            _ => op,
        }
    }

    /// `Load` of a structured or byte-address buffer. The second result, if there is one, is the status.
    fn load_from_buffer(&mut self, buffer: Value<'c>, index: Value<'c>, results: &[Type<'c>]) -> Op<'c> {
        let has_bytes = Handle::of_value(buffer).kind == ResourceKind::ByteAddressBuffer;
        let step = if has_bytes { Hlsl::BufferBytes } else { Hlsl::BufferElement };
        let pointer =
            self.builder.value(step, &[buffer, index], self.module.context.pointer(results[0], Space::Resource));
        self.builder.create(if results.len() == 1 { Hlsl::Load } else { Hlsl::LoadWithStatus }, &[pointer], results)
    }
}
