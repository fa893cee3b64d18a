//! The methods of resources that are one operation each, as a table, and `GetDimensions`.

use crate::build::{Steps, Values};
use crate::checker::{Checked, Checker, Value};
use crate::conversion::Mode;
use crate::expression::{Actual, CopyOuts};
use crate::numeric::Basic;
use crate::tree::{ExpressionKind, Method, MethodCall, Resource, Role, Type};
use crate::types::Kind;
use Slot::*;
use hlsl_language::{Access, ResourceKind, ShaderModel};
use hlsl_syntax::{Span, ast};
use smallvec::SmallVec;

/// A parameter of a method.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Slot {
    Sampler,
    ComparisonSampler,
    AnySampler,
    Texture,
    /// Floats for the axes and the layer.
    Position,
    /// Floats for the axes alone.
    Axes,
    /// Integers for the axes and the layer, and then for the level if the texture has levels.
    Texel,
    SampleIndex,
    Comparison,
    Bias,
    Level,
    /// Not a parameter: the level is 0.
    LevelZero,
    GradientX,
    GradientY,
    /// Cubes, buffers and writable textures have no such parameter.
    Offset(u8),
    Clamp,
    Status,
}

struct Row {
    name: &'static str,
    method: Method,
    exists: fn(Resource) -> bool,
    required: &'static [Slot],
    /// A call may end before any of these.
    optional: &'static [Slot],
}

const fn row(
    name: &'static str,
    method: Method,
    exists: fn(Resource) -> bool,
    required: &'static [Slot],
    optional: &'static [Slot],
) -> Row {
    Row { name, method, exists, required, optional }
}

fn is_sampled(resource: Resource) -> bool {
    resource.has_levels()
}

fn is_compared(resource: Resource) -> bool {
    is_sampled(resource) && resource.kind != ResourceKind::Texture3D
}

fn is_gathered(resource: Resource) -> bool {
    is_compared(resource) && resource.kind.axes() > 1
}

fn is_planar(resource: Resource) -> bool {
    is_sampled(resource) && resource.kind.axes() == 2
}

fn is_multisampled(resource: Resource) -> bool {
    resource.kind.is_multisampled()
}

fn is_loaded(resource: Resource) -> bool {
    let kind = resource.kind;
    kind == ResourceKind::StructuredBuffer || (kind.has_texels() && !kind.is_cube() && !kind.is_multisampled())
}

fn is_feedback(resource: Resource) -> bool {
    resource.kind.is_feedback()
}

fn is_counted(resource: Resource) -> bool {
    resource.kind == ResourceKind::StructuredBuffer && resource.access != Access::Read
}

const CLAMPED: &[Slot] = &[Offset(0), Clamp, Status];
const UNCLAMPED: &[Slot] = &[Offset(0), Status];
const GATHER: Method = Method::Gather { component: 0 };

#[rustfmt::skip]
const ROWS: &[Row] = &[
    row("Load", Method::Load, is_loaded, &[Texel], UNCLAMPED),
    row("Load", Method::Load, is_multisampled, &[Texel, SampleIndex], UNCLAMPED),
    row("Sample", Method::Sample, is_sampled, &[Sampler, Position], CLAMPED),
    row("SampleBias", Method::Sample, is_sampled, &[Sampler, Position, Bias], CLAMPED),
    row("SampleGrad", Method::Sample, is_sampled, &[Sampler, Position, GradientX, GradientY], CLAMPED),
    row("SampleLevel", Method::Sample, is_sampled, &[Sampler, Position, Level], UNCLAMPED),
    row("SampleCmp", Method::Sample, is_compared, &[ComparisonSampler, Position, Comparison], CLAMPED),
    row("SampleCmpBias", Method::Sample, is_compared, &[ComparisonSampler, Position, Comparison, Bias], CLAMPED),
    row("SampleCmpGrad", Method::Sample, is_compared,
        &[ComparisonSampler, Position, Comparison, GradientX, GradientY], CLAMPED),
    row("SampleCmpLevel", Method::Sample, is_compared, &[ComparisonSampler, Position, Comparison, Level], UNCLAMPED),
    row("SampleCmpLevelZero", Method::Sample, is_compared,
        &[ComparisonSampler, Position, Comparison, LevelZero], UNCLAMPED),
    row("Gather", GATHER, is_gathered, &[Sampler, Position], UNCLAMPED),
    row("Gather", GATHER, is_planar, &[Sampler, Position, Offset(0), Offset(1), Offset(2), Offset(3)], &[Status]),
    row("GatherCmp", GATHER, is_gathered, &[ComparisonSampler, Position, Comparison], UNCLAMPED),
    row("GatherCmp", GATHER, is_planar,
        &[ComparisonSampler, Position, Comparison, Offset(0), Offset(1), Offset(2), Offset(3)], &[Status]),
    row("GatherRaw", Method::GatherRaw, is_planar, &[Sampler, Position], UNCLAMPED),
    row("CalculateLevelOfDetail", Method::LevelOfDetail { clamped: true }, is_sampled, &[AnySampler, Axes], &[]),
    row("CalculateLevelOfDetailUnclamped", Method::LevelOfDetail { clamped: false }, is_sampled,
        &[AnySampler, Axes], &[]),
    row("GetSamplePosition", Method::SamplePosition, is_multisampled, &[SampleIndex], &[]),
    row("IncrementCounter", Method::IncrementCounter, is_counted, &[], &[]),
    row("DecrementCounter", Method::DecrementCounter, is_counted, &[], &[]),
    row("WriteSamplerFeedback", Method::WriteFeedback, is_feedback, &[Texture, Sampler, Position], &[Clamp]),
    row("WriteSamplerFeedbackBias", Method::WriteFeedback, is_feedback, &[Texture, Sampler, Position, Bias], &[Clamp]),
    row("WriteSamplerFeedbackGrad", Method::WriteFeedback, is_feedback,
        &[Texture, Sampler, Position, GradientX, GradientY], &[Clamp]),
    row("WriteSamplerFeedbackLevel", Method::WriteFeedback, is_feedback, &[Texture, Sampler, Position, Level], &[]),
];

/// What may follow `Gather` and `GatherCmp`.
const COMPONENTS: [&str; 4] = ["Red", "Green", "Blue", "Alpha"];

impl Row {
    /// The slots of a call with `count` arguments.
    fn slots(&self, resource: Resource, count: usize) -> Option<SmallVec<[Slot; 8]>> {
        let has_offsets = resource.access == Access::Read && resource.kind.is_texture() && !resource.kind.is_cube();
        let least = self.required.iter().filter(|&&slot| slot != LevelZero).count();
        let optional = self.optional.iter().filter(|slot| has_offsets || !matches!(slot, Offset(_)));
        let extra = count.checked_sub(least).filter(|&extra| extra <= optional.clone().count())?;
        Some(self.required.iter().chain(optional.take(extra)).copied().collect())
    }
}

impl<'a> Checker<'a, '_> {
    pub(crate) fn resource_method(
        &mut self,
        object: Value<'a>,
        resource: Resource,
        member: &'a ast::Segment<'a>,
        arguments: &'a [ast::Expression<'a>],
    ) -> Checked<Value<'a>> {
        let (mut steps, mut actuals) = (Steps::new(), self.actuals(arguments)?);
        let mut values: Values<'a> = actuals.iter().map(|actual| actual.value).collect();
        // A place may turn out to be an output.
        let inputs = (0..actuals.len())
            .filter(|&index| !actuals[index].value.is_place() && actuals[index].value.ty != Type::VOID);
        self.order_arguments(&mut steps, &mut values, inputs);
        actuals.iter_mut().zip(values).for_each(|(actual, value)| actual.value = value);
        self.method_call(object, resource, member, &actuals).map(|result| self.sequence(&steps, result))
    }

    fn method_call(
        &mut self,
        object: Value<'a>,
        resource: Resource,
        member: &'a ast::Segment<'a>,
        actuals: &[Actual<'a>],
    ) -> Checked<Value<'a>> {
        let name = member.name;
        let text = name.symbol.as_str();
        if resource.kind.is_subpass_input() {
            return self.subpass_load(object, resource, actuals, name);
        }
        if let Some(result) = self.buffer_method(object, resource, member, actuals)? {
            return Ok(result);
        }
        if text == "GetDimensions" && !resource.kind.is_sampler() {
            return self.dimensions(object, resource, actuals, name);
        }
        let colored =
            COMPONENTS.iter().zip(0..).find_map(|(color, component)| Some((text.strip_suffix(color)?, component)));
        let (stem, component) =
            colored.filter(|(stem, _)| matches!(*stem, "Gather" | "GatherCmp")).unwrap_or((text, 0));
        let mut rows = ROWS.iter().filter(|row| row.name == stem && (row.exists)(resource)).peekable();
        if rows.peek().is_none() {
            let message = format!("no member named '{text}' in '{}'", self.show(object.ty));
            let known = ROWS.iter().filter(|row| (row.exists)(resource)).map(|row| row.name).chain(["GetDimensions"]);
            return self.misspelt(name, message, |_| known.map(|name| (name.to_owned(), Span::NONE)).collect());
        }
        if member.arguments.is_some() {
            return self
                .error(name.span, format!("explicit template arguments on intrinsic '{text}' are not supported"));
        }
        let Some((row, slots)) = rows.find_map(|row| Some((row, row.slots(resource, actuals.len())?))) else {
            return self.no_matching_method(name);
        };
        let method = if row.method == GATHER { Method::Gather { component } } else { row.method };
        self.table_method(object, resource, method, &slots, actuals, name)
    }

    fn subpass_load(
        &mut self,
        object: Value<'a>,
        resource: Resource,
        actuals: &[Actual<'a>],
        name: ast::Identifier<'a>,
    ) -> Checked<Value<'a>> {
        let Some(ty) = resource.element.filter(|_| name.symbol == "SubpassLoad") else {
            return self.no_such_member(object.ty, name);
        };
        self.demand_pixel_stage(name.span, "SubpassLoad");
        let mut operands = vec![(Role::Coordinate, self.zero(resource.index_type(), name.span))];
        match (actuals, resource.kind.is_multisampled()) {
            ([], false) => {}
            ([sample], true) => operands.push((Role::SampleIndex, self.implicit(sample.value, Type::UINT, name.span)?)),
            _ => return self.no_matching_method(name),
        }
        Ok(self.method_node(Method::Load, object, &operands, ty, name.span))
    }

    pub(crate) fn no_matching_method<T>(&mut self, name: ast::Identifier<'a>) -> Checked<T> {
        self.error(name.span, format!("no matching member function for call to '{}'", name.symbol))
    }

    fn table_method(
        &mut self,
        object: Value<'a>,
        resource: Resource,
        method: Method,
        slots: &[Slot],
        actuals: &[Actual<'a>],
        name: ast::Identifier<'a>,
    ) -> Checked<Value<'a>> {
        let (span, mut steps) = (name.span, Steps::new());
        let ty = self.method_result(method, resource, slots.contains(&Comparison), span)?;
        if method == Method::Sample && !slots.iter().any(|slot| matches!(slot, Level | LevelZero | GradientX)) {
            self.demand_derivatives(name);
        }
        if slots.contains(&AnySampler)
            && self.resource(actuals[0].value.ty).is_some_and(|it| it.kind == ResourceKind::ComparisonSampler)
        {
            self.demand_model(span, "the level of detail of a comparison sampler", ShaderModel(6, 8));
        }
        let splits_texel = slots.contains(&Texel) && resource.has_levels();
        let has_steps = splits_texel || slots.contains(&Status);
        let object = if has_steps { self.bind(&mut steps, object) } else { object };
        let (mut operands, mut status) = (SmallVec::<[_; 8]>::new(), None);
        if slots.contains(&LevelZero) {
            operands.push((Role::Level, self.zero(Type::FLOAT, span)));
        }
        for (&slot, &actual) in slots.iter().filter(|&&slot| slot != LevelZero).zip(actuals) {
            let Some((role, wanted)) = self.slot_type(slot, resource, actual.value.ty) else {
                status = Some(actual);
                continue;
            };
            if !self.converts(actual.value.ty, wanted, Mode::Implicit) {
                let note =
                    format!("no known conversion from '{}' to '{}'", self.show(actual.value.ty), self.show(wanted));
                self.report(span, format!("no matching member function for call to '{}'", name.symbol))
                    .note(actual.value.span, note);
                return Err(crate::checker::Refusal::Reported);
            }
            let value = self.implicit(actual.value, wanted, actual.value.span)?;
            if method == Method::Load && slot == Offset(0) && self.targets_vulkan() && self.known(value).is_none() {
                self.refuse_as_dxc(span, "for SPIR-V, the offset of a load must be a constant");
            }
            let value = if has_steps { self.bind(&mut steps, value) } else { value };
            if slot == Texel && splits_texel {
                let count = resource.kind.coordinates() as u8;
                operands.push((role, self.swizzle(value, &[0, 1, 2][..count.into()], resource.index_type(), span)));
                operands.push((Role::Level, self.swizzle(value, &[count], Type::UINT, span)));
            } else {
                operands.push((role, value));
            }
        }
        if method == Method::Load
            && status.is_none()
            && !(resource.access == Access::Read && resource.kind.is_texture())
        {
            let sample = operands.get(1).map(|operand| operand.1);
            let place = self.node(ExpressionKind::Element { resource: object, index: operands[0].1, sample }, ty, span);
            return Ok(if resource.access == Access::Read { place } else { self.read(place) });
        }
        self.with_status(steps, self.method_node(method, object, &operands, ty, span), status)
    }

    /// Runs `steps` and a method, and stores its status if there is an argument for that.
    pub(super) fn with_status(
        &mut self,
        mut steps: Steps<'a>,
        value: Value<'a>,
        status: Option<Actual<'a>>,
    ) -> Checked<Value<'a>> {
        let (Some(status), ExpressionKind::Method(call)) = (status, value.kind) else {
            return Ok(self.sequence(&steps, value));
        };
        let (place, temporary) = (self.output_place(&mut steps, status, Type::UINT)?, self.temporary());
        let call = ExpressionKind::Method(self.arena.alloc(MethodCall { status: Some(temporary), ..*call }));
        let copy_outs =
            CopyOuts::from_slice(&[(place, self.node(ExpressionKind::Bound(temporary), Type::UINT, value.span))]);
        Ok(self.copy_out(steps, self.node(call, value.ty, value.span), &copy_outs))
    }

    /// The role and type of a parameter that is an input. Where any of several types will do, it is `given` if it can be.
    fn slot_type(&mut self, slot: Slot, resource: Resource, given: Type) -> Option<(Role, Type)> {
        let (axes, coordinates) = (resource.kind.axes() as u8, resource.kind.coordinates().max(1) as u8);
        let given_kind = self.resource(given).filter(|given| given.access == Access::Read).map(|given| given.kind);
        let mut object = |kind, element| self.types.intern(Kind::Resource(Resource::new(kind, Access::Read, element)));
        Some(match slot {
            AnySampler if given_kind == Some(ResourceKind::ComparisonSampler) => (Role::Sampler, given),
            Sampler | AnySampler => (Role::Sampler, object(ResourceKind::Sampler, None)),
            ComparisonSampler => (Role::Sampler, object(ResourceKind::ComparisonSampler, None)),
            Texture => {
                let kind =
                    if resource.kind.is_arrayed() { ResourceKind::Texture2DArray } else { ResourceKind::Texture2D };
                (
                    Role::Texture,
                    if given_kind == Some(kind) { given } else { object(kind, Some(Type::vector(Basic::Float, 4))) },
                )
            }
            Position => (Role::Coordinate, Type::vector(Basic::Float, coordinates)),
            Axes => (Role::Coordinate, Type::vector(Basic::Float, axes)),
            Texel => (Role::Coordinate, Type::vector(Basic::Uint, coordinates + u8::from(resource.has_levels()))),
            SampleIndex => (Role::SampleIndex, Type::UINT),
            Comparison => (Role::Comparison, Type::FLOAT),
            Bias => (Role::Bias, Type::FLOAT),
            Level | LevelZero => (Role::Level, Type::FLOAT),
            GradientX => (Role::GradientX, Type::vector(Basic::Float, axes)),
            GradientY => (Role::GradientY, Type::vector(Basic::Float, axes)),
            Offset(number) => (Role::Offset(number), Type::vector(Basic::Int, axes)),
            Clamp => (Role::Clamp, Type::FLOAT),
            Status => return None,
        })
    }

    fn method_result(&mut self, method: Method, resource: Resource, compares: bool, span: Span) -> Checked<Type> {
        let element = resource.element.unwrap_or(Type::VOID);
        let scalar = self.texel_scalar(element).unwrap_or(Basic::Float);
        let samples_integers = self.options.profile.model >= ShaderModel(6, 7);
        Ok(match method {
            Method::Sample if compares && scalar.is_float() => Type::FLOAT,
            Method::Sample if !(scalar.is_float() || samples_integers && !compares) || scalar.scalar().bits() == 64 => {
                return self.error(span, format!("cannot Sample from resource containing {}", self.show(element)));
            }
            Method::GatherRaw if !scalar.scalar().is_unsigned_integer() || self.leaf_count(element) != 1 => {
                return self.error(span, format!("cannot GatherRaw from resource containing {}", self.show(element)));
            }
            Method::Load | Method::Sample => element,
            Method::Gather { .. } | Method::GatherRaw => Type::vector(scalar, 4),
            Method::LevelOfDetail { .. } => Type::FLOAT,
            Method::SamplePosition => Type::vector(Basic::Float, 2),
            Method::WriteFeedback => Type::VOID,
            _ => Type::UINT,
        })
    }

    fn dimensions(
        &mut self,
        object: Value<'a>,
        resource: Resource,
        actuals: &[Actual<'a>],
        name: ast::Identifier<'a>,
    ) -> Checked<Value<'a>> {
        let (kind, span, mut steps) = (resource.kind, name.span, Steps::new());
        let count = kind.size_components() as u8;
        let takes_level = resource.has_levels() && actuals.len() == usize::from(count) + 2;
        let last = match kind {
            _ if takes_level => Some(Method::LevelCount),
            _ if kind.is_multisampled() => Some(Method::SampleCount),
            _ => kind.is_structured().then_some(Method::Stride),
        };
        let (level, outputs) = actuals.split_at(takes_level.into());
        if outputs.len() != usize::from(count) + usize::from(last.is_some()) {
            return self.no_matching_method(name);
        }
        let object = self.bind(&mut steps, object);
        let level = level.first().map(|level| self.implicit(level.value, Type::UINT, span)).transpose()?;
        let level = level.map(|level| (Role::Level, self.bind(&mut steps, level)));
        let size = self.method_node(Method::Size, object, level.as_slice(), Type::vector(Basic::Uint, count), span);
        let size = self.bind(&mut steps, size);
        let mut values: Values<'a> = (0..count).map(|axis| self.swizzle(size, &[axis], Type::UINT, span)).collect();
        values.extend(last.map(|method| self.method_node(method, object, level.as_slice(), Type::UINT, span)));
        let mut copy_outs = CopyOuts::new();
        for (&output, value) in outputs.iter().zip(values) {
            copy_outs.push((self.output_place(&mut steps, output, Type::UINT)?, value));
        }
        Ok(self.copy_out(steps, self.effects(&[], span), &copy_outs))
    }
}
