//! Resource types, their subscripts and the descriptor heaps.

mod buffers;
mod methods;

use crate::build::Steps;
use crate::checker::{Checked, Checker, Value};
use crate::numeric::{Basic, Form};
use crate::scope::Space;
use crate::template::Argument;
use crate::tree::{ExpressionKind, LocalId, Method, MethodCall, Resource, Role, Type};
use crate::type_syntax::Qualified;
use crate::types::Kind;
use hlsl_language::{Access, Feedback, Keyword, ResourceKind, ResourceKind::*};
use hlsl_syntax::{Span, ast};

/// The name of each kind of resource, without `RW` or `RasterizerOrdered`.
const NAMES: [(&str, ResourceKind); 24] = [
    ("Texture1D", Texture1D),
    ("Texture1DArray", Texture1DArray),
    ("Texture2D", Texture2D),
    ("Texture2DArray", Texture2DArray),
    ("Texture2DMS", Texture2DMultisampled),
    ("Texture2DMSArray", Texture2DMultisampledArray),
    ("Texture3D", Texture3D),
    ("TextureCube", TextureCube),
    ("TextureCubeArray", TextureCubeArray),
    ("FeedbackTexture2D", FeedbackTexture2D),
    ("FeedbackTexture2DArray", FeedbackTexture2DArray),
    ("SubpassInput", SubpassInput),
    ("SubpassInputMS", SubpassInputMultisampled),
    ("Buffer", TypedBuffer),
    ("ByteAddressBuffer", ByteAddressBuffer),
    ("StructuredBuffer", StructuredBuffer),
    ("AppendStructuredBuffer", AppendBuffer),
    ("ConsumeStructuredBuffer", ConsumeBuffer),
    ("ConstantBuffer", ConstantBuffer),
    ("TextureBuffer", TextureBuffer),
    ("RaytracingAccelerationStructure", AccelerationStructure),
    ("SamplerState", Sampler),
    ("sampler", Sampler),
    ("SamplerComparisonState", ComparisonSampler),
];

const PREFIXES: [(&str, Access); 3] =
    [("RW", Access::Write), ("RasterizerOrdered", Access::Ordered), ("", Access::Read)];

/// Whether a kind is writable with no prefix to say so.
fn is_always_written(kind: ResourceKind) -> bool {
    kind.is_feedback() || matches!(kind, AppendBuffer | ConsumeBuffer)
}

pub(crate) fn resource_name(resource: Resource) -> String {
    let prefix = PREFIXES.iter().find(|prefix| prefix.1 == resource.access && !is_always_written(resource.kind));
    let name = NAMES.iter().find(|name| name.1 == resource.kind);
    [prefix.map_or("", |prefix| prefix.0), name.map_or("", |name| name.0)].concat()
}

pub(crate) fn resource_names() -> impl Iterator<Item = String> {
    let names = PREFIXES.iter().flat_map(|prefix| NAMES.iter().map(|name| [prefix.0, name.0].concat()));
    names.filter(|name| hlsl_syntax::builtin_name(name).is_some())
}

impl Resource {
    pub(crate) fn new(kind: ResourceKind, access: Access, element: Option<Type>) -> Self {
        Self { kind, access, element, row_major: false, samples: 0, feedback: None }
    }

    fn named(name: &str) -> Option<Self> {
        let (stem, access) =
            PREFIXES.iter().find_map(|&(prefix, access)| Some((name.strip_prefix(prefix)?, access)))?;
        let kind = NAMES.iter().find(|name| name.0 == stem)?.1;
        Some(Self::new(kind, if is_always_written(kind) { Access::Write } else { access }, None))
    }

    /// Whether it is a texture with mipmap levels that a shader can choose among.
    fn has_levels(self) -> bool {
        self.access == Access::Read && self.kind.is_texture() && !self.kind.is_multisampled()
    }

    /// The type of the integer coordinates of an element.
    fn index_type(self) -> Type {
        Type::vector(Basic::Uint, self.kind.coordinates().max(1) as u8)
    }
}

impl<'a> Checker<'a, '_> {
    pub(crate) fn resource_type(&mut self, name: ast::Identifier<'a>, arguments: &[Argument]) -> Checked<Qualified> {
        let ast::Identifier { symbol, span } = name;
        let Some(mut resource) = Resource::named(symbol.as_str()) else {
            return self.unsupported(span, format_args!("'{symbol}'"));
        };
        let kind = resource.kind;
        if kind.is_sampler() || matches!(kind, ByteAddressBuffer | AccelerationStructure) {
            return Ok(self.types.intern(Kind::Resource(resource)).into());
        }
        if kind.is_subpass_input() && !self.targets_vulkan() {
            return self.error(span, format!("'{symbol}' exists only for SPIR-V"));
        }
        let has_default = kind.is_subpass_input()
            || (kind.has_texels() && resource.access == Access::Read && !kind.is_multisampled());
        if arguments.is_empty() && !has_default {
            return self.error(span, format!("use of class template '{symbol}' requires template arguments"));
        }
        if arguments.len() > 1 + usize::from(kind.is_multisampled()) {
            return self.error(span, format!("too many template arguments for class template '{symbol}'"));
        }
        if kind.is_feedback() {
            let number = usize::try_from(self.integer_argument(&arguments[0], span)?).ok();
            let Some(&feedback) = number.and_then(|number| Feedback::ALL.get(number)) else {
                return self.error(span, "expected SAMPLER_FEEDBACK_MIN_MIP or SAMPLER_FEEDBACK_MIP_REGION_USED");
            };
            return Ok(self.types.intern(Kind::Resource(Resource { feedback: Some(feedback), ..resource })).into());
        }
        let element = self.type_argument(arguments.first(), Type::vector(Basic::Float, 4), span)?;
        self.check_element(kind, element, span)?;
        if let Some(samples) = arguments.get(1) {
            resource.samples = u32::try_from(self.integer_argument(samples, span)?).unwrap_or(0);
        }
        (resource.element, resource.row_major) = (Some(element.ty), self.is_row_major(element));
        let ty = self.types.intern(Kind::Resource(resource));
        Ok(Qualified { normalization: element.normalization.filter(|_| kind.has_texels()), ..ty.into() })
    }

    fn check_element(&mut self, kind: ResourceKind, element: Qualified, span: Span) -> Checked<()> {
        let ty = element.ty;
        if kind.is_constant_block() && self.struct_id(ty).is_none() {
            return self.error(
                span,
                format!("'{}' cannot be used as a type parameter where a struct/class is required", self.show(ty)),
            );
        }
        if kind.is_constant_block() && self.holds_resources(ty) {
            return self.error(
                span,
                format!("a resource inside a constant buffer of '{}' is not supported yet", self.show(ty)),
            );
        }
        self.require_plain_data(ty, span)?;
        if kind.is_structured() && !self.targets_vulkan() && self.is_row_major(element) != self.is_row_major(ty.into())
        {
            let message = "the orientation of this matrix decides the buffer's layout, though DXC ignores it for DXIL";
            self.warn(span, "matrix-orientation", message);
        }
        if !kind.has_texels() {
            return Ok(());
        }
        if self.leaf_count(ty) > 4 || (self.size_and_alignment(ty).0 > 16 && !self.targets_vulkan()) {
            return self.error(span, "elements of typed buffers and textures must fit in four 32-bit quantities");
        }
        if self.texel_scalar(ty).is_none() {
            return self.error(span, "all template type components must have the same type");
        }
        Ok(())
    }

    /// Refuses a `[[vk::image_format]]` whose numbers are of another kind or width than the texels.
    pub(crate) fn check_image_format(&mut self, format: Option<&str>, resource: Resource, span: Span) -> Checked<()> {
        let Some(format) = format.filter(|&format| format != "unknown") else { return Ok(()) };
        let Some(scalar) = resource
            .element
            .filter(|_| resource.kind.has_texels())
            .and_then(|ty| self.texel_scalar(ty))
            .map(Basic::scalar)
        else {
            return self.error(span, "'image_format' attribute only applies to textures and typed buffers");
        };
        let is_of_kind = match format {
            _ if format.ends_with('i') && resource.access == Access::Read => !scalar.is_float(),
            _ if format.ends_with("ui") => !scalar.is_float() && !scalar.is_signed_integer(),
            _ if format.ends_with('i') => scalar.is_signed_integer(),
            _ => scalar.is_float(),
        };
        if !is_of_kind || format.contains("64") != (scalar.bits() == 64) {
            return self.error(
                span,
                format!("the image format '{format}' and the sampled type '{scalar}' are not compatible"),
            );
        }
        Ok(())
    }

    /// The Vulkan format of texels that are declared `half`. It has 16 bits even where `half` is `float` to the shader.
    pub(crate) fn half_format(&self, ty: Type) -> Option<&'static str> {
        let resource =
            self.resource(ty).filter(|_| self.targets_vulkan() && !self.options.vulkan.unknown_image_format)?;
        let has_format =
            resource.kind == TypedBuffer || (resource.kind.has_texels() && resource.access != Access::Read);
        let element = resource.element.filter(|&ty| has_format && self.texel_scalar(ty) == Some(Basic::Half))?;
        [(1, "r16f"), (2, "rg16f"), (4, "rgba16f")]
            .into_iter()
            .find(|row| row.0 == self.leaf_count(element))
            .map(|row| row.1)
    }

    /// The one type of all the scalars in a texel.
    fn texel_scalar(&self, ty: Type) -> Option<Basic> {
        let mut runs = Vec::new();
        self.leaf_runs(ty, &mut 4, &mut runs);
        if let [(only, _)] = runs[..] { Some(self.arithmetic(only)?.basic) } else { None }
    }

    /// Refuses a type that cannot be stored in a buffer.
    pub(crate) fn require_plain_data(&mut self, ty: Type, span: Span) -> Checked<()> {
        self.require_complete(ty, span)?;
        if self.holds_resources(ty) {
            return self
                .error(span, format!("'{}' is an object and cannot be used as a type parameter", self.show(ty)));
        }
        if matches!(self.types.kind(ty), Kind::Void | Kind::Array { length: None, .. }) {
            return self.error(span, format!("'{}' cannot be used as a type parameter", self.show(ty)));
        }
        Ok(())
    }

    fn method_node(
        &self,
        method: Method,
        resource: Value<'a>,
        operands: &[(Role, Value<'a>)],
        ty: Type,
        span: Span,
    ) -> Value<'a> {
        let call = MethodCall { method, resource, operands: self.arena.alloc_slice_copy(operands), status: None };
        self.node(ExpressionKind::Method(self.arena.alloc(call)), ty, span)
    }

    pub(crate) fn resource_subscript(
        &mut self,
        object: Value<'a>,
        resource: Resource,
        index: Value<'a>,
        span: Span,
    ) -> Checked<Value<'a>> {
        self.element_at(object, resource, self.number(0, Basic::Uint, span), index, span)
    }

    /// `texture.mips[slice][index]` or `texture.sample[slice][index]`.
    pub(crate) fn sliced_texel(
        &mut self,
        object: Value<'a>,
        texture: Resource,
        name: ast::Identifier<'a>,
        [slice, index]: [Value<'a>; 2],
        span: Span,
    ) -> Checked<Value<'a>> {
        if !(name.symbol == "mips" && texture.has_levels() || name.symbol == "sample" && texture.kind.is_multisampled())
        {
            return self.no_such_member(object.ty, name);
        }
        let slice = self.implicit(slice, Type::UINT, slice.span)?;
        self.element_at(object, texture, slice, index, span)
    }

    /// `slice` is the level or the sample, for a resource that has them.
    fn element_at(
        &mut self,
        object: Value<'a>,
        resource: Resource,
        slice: Value<'a>,
        index: Value<'a>,
        span: Span,
    ) -> Checked<Value<'a>> {
        let kind = resource.kind;
        let Some(ty) = resource
            .element
            .filter(|_| kind == StructuredBuffer || (kind.has_texels() && !kind.is_cube() && !kind.is_subpass_input()))
        else {
            return self.error(span, format!("type '{}' does not provide a subscript operator", self.show(object.ty)));
        };
        let index = self.implicit(index, resource.index_type(), index.span)?;
        if resource.access == Access::Read && kind.is_texture() {
            let role = if kind.is_multisampled() { Role::SampleIndex } else { Role::Level };
            return Ok(self.method_node(Method::Load, object, &[(role, slice), (Role::Coordinate, index)], ty, span));
        }
        let sample = kind.is_multisampled().then_some(slice);
        Ok(self.node(ExpressionKind::Element { resource: object, index, sample }, ty, span))
    }

    /// `ResourceDescriptorHeap[index]` and `SamplerDescriptorHeap[index]`.
    pub(crate) fn heap_entry(
        &mut self,
        base: &'a ast::Expression<'a>,
        index: &'a ast::Expression<'a>,
        span: Span,
    ) -> Checked<Option<Value<'a>>> {
        let ast::ExpressionKind::Name(path) = base.kind else { return Ok(None) };
        let sampler = path.last.name.symbol == "SamplerDescriptorHeap";
        if !(sampler || path.last.name.symbol == "ResourceDescriptorHeap")
            || self.find_path(path, Space::Values)?.is_some()
        {
            return Ok(None);
        }
        let index = self.expression(index).and_then(|value| self.implicit(value, Type::UINT, index.span))?;
        let ty = self.types.intern(Kind::Descriptor { sampler });
        Ok(Some(self.node(ExpressionKind::Heap { index, globally_coherent: false, normalization: None }, ty, span)))
    }

    /// An entry of a heap has no declaration, so the type that receives it says how to use it.
    pub(crate) fn describe_descriptor(&self, value: Value<'a>, receiver: Qualified) -> Value<'a> {
        let ExpressionKind::Heap { index, globally_coherent, normalization } = value.kind else { return value };
        let globally_coherent = globally_coherent || receiver.globally_coherent;
        let kind =
            ExpressionKind::Heap { index, globally_coherent, normalization: normalization.or(receiver.normalization) };
        self.node(kind, value.ty, value.span)
    }

    pub(crate) fn describe_local_descriptor(&self, value: Value<'a>, local: LocalId) -> Value<'a> {
        self.local_qualifiers.get(&local).map_or(value, |&qualified| self.describe_descriptor(value, qualified))
    }

    pub(crate) fn describe_assigned_descriptor(&self, value: Value<'a>, target: Value<'a>) -> Value<'a> {
        if let ExpressionKind::Local(local) = target.root().kind {
            self.describe_local_descriptor(value, local)
        } else {
            value
        }
    }

    /// Stores a value into a place that is written before it, as in a call.
    pub(crate) fn store_in_order(&mut self, place: Value<'a>, value: Value<'a>, span: Span) -> Checked<Value<'a>> {
        let mut steps = Steps::new();
        let value = self.implicit(value, place.ty, value.span)?;
        let place = self.alias(&mut steps, place);
        self.evaluate(&mut steps, self.assign(place, value, span));
        Ok(self.effects(&steps, span))
    }

    /// The `T` of `Load<T>` or `Store<T>`, if it is written.
    pub(crate) fn accessed_type(&mut self, name: &ast::Segment<'a>) -> Checked<Option<Qualified>> {
        match &self.template_arguments(name.arguments.unwrap_or_default())?[..] {
            [] => Ok(None),
            [only] => self.type_argument(Some(only), Type::UINT, name.name.span).map(Some),
            _ => self.error(name.name.span, format!("too many template arguments for '{}'", name.name.symbol)),
        }
    }

    /// The `T` of a `Store` that does not name it.
    pub(crate) fn stored_type(&self, value: Value<'a>) -> Type {
        match value.ty.numeric() {
            Some(numeric) if numeric.basic == Basic::LiteralInt => Type::new(Basic::Uint, numeric.form),
            Some(numeric) if numeric.form == Form::Scalar || numeric.basic.is_literal() => {
                Type::new(numeric.basic.concrete(), numeric.form)
            }
            _ => self.contents_type(value.ty).unwrap_or(value.ty),
        }
    }
}
