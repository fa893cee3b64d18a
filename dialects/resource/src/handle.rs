//! The type of a resource: `!resource.structured_buffer<f32, write>`.

use hlsl_ir::verify::Verdict;
use hlsl_ir::{Attribute, AttributeKind, Context, Dialect, Type, TypeKind, Value, require};
use hlsl_language::{Access, Feedback, Keyword, RegisterClass, ResourceKind, Scalar};

const ROW_MAJOR: &str = "row_major";

/// A handle's type, taken apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handle<'c> {
    pub kind: ResourceKind,
    pub access: Access,
    /// The texel as the source declares it, the element of a structured buffer, or the struct of a constant block.
    pub element: Option<Type<'c>>,
    /// Whether an element that is a matrix, or an array of them, is stored row by row.
    pub row_major: bool,
    /// The declared sample count of a multisampled texture, or 0.
    pub samples: u32,
    /// Of a structured buffer that has no element type, the bytes in an element. Otherwise 0.
    pub stride: u32,
    pub feedback: Option<Feedback>,
}

impl<'c> Handle<'c> {
    /// A handle with none of the rarer parameters.
    pub fn new(kind: ResourceKind, access: Access, element: Option<Type<'c>>) -> Self {
        Self { kind, access, element, row_major: false, samples: 0, stride: 0, feedback: None }
    }

    /// Takes a type apart, if it is that of one resource.
    pub fn of(ty: Type<'c>) -> Option<Self> {
        let TypeKind::Table { dialect: Dialect::Resource, name, parameters } = ty.kind() else { return None };
        let mut handle = Self::new(ResourceKind::from_word(name)?, Access::Read, None);
        for parameter in parameters.iter() {
            match parameter.kind() {
                AttributeKind::Type(element) => handle.element = Some(element),
                AttributeKind::Integer(stride) if handle.kind.is_structured() => {
                    handle.stride = stride.try_into().ok()?
                }
                AttributeKind::Integer(samples) => handle.samples = samples.try_into().ok()?,
                AttributeKind::Text(ROW_MAJOR) => handle.row_major = true,
                AttributeKind::Text(word) => match Access::from_word(word) {
                    Some(access) => handle.access = access,
                    None => handle.feedback = Some(Feedback::from_word(word)?),
                },
                _ => return None,
            }
        }
        Some(handle)
    }

    /// The type of a value that the verifier has found to be a handle.
    #[track_caller]
    pub fn of_value(value: Value<'c>) -> Self {
        Self::of(value.ty()).expect("the value is a handle")
    }

    /// The inverse of [`Self::of`].
    pub fn ty(self, context: &'c Context) -> Type<'c> {
        let parameters = [
            self.element.map(Attribute::from),
            (self.samples != 0).then(|| context.integer(self.samples.into())),
            (self.stride != 0).then(|| context.integer(self.stride.into())),
            self.feedback.map(|feedback| context.text(feedback.word())),
            self.row_major.then(|| context.text(ROW_MAJOR)),
            self.is_writable().then(|| context.text(self.access.word())),
        ];
        context.table_type(Dialect::Resource, self.kind.word(), parameters.into_iter().flatten())
    }

    /// Whether a shader may write to the resource.
    pub fn is_writable(self) -> bool {
        self.access != Access::Read
    }

    /// The kind of register that the resource is bound to.
    pub fn register_class(self) -> RegisterClass {
        self.kind.register_class(self.access)
    }

    /// The scalar or vector that a texture or typed buffer reads and writes: the element's scalars, in memory form.
    pub fn texel(self) -> Option<Type<'c>> {
        let element = self.element.filter(|_| self.kind.has_texels())?;
        let scalar = first_scalar(element)?;
        let mixed = element.contains(&|part| part.part_count().is_none() && part.as_scalar() != Some(scalar));
        let count = element.scalar_count();
        (!mixed && count <= 4).then(|| memory_form(element.context().vector(scalar, count as u32)))
    }
}

fn first_scalar(ty: Type<'_>) -> Option<Scalar> {
    let ty = ty.without_arrays();
    ty.scalar().or_else(|| ty.parts().find_map(first_scalar))
}

/// A scalar, vector or matrix as it is in memory, where a `bool` is a `uint`.
pub fn memory_form(ty: Type<'_>) -> Type<'_> {
    if ty.scalar() == Some(Scalar::Bool) { ty.with_scalar(Scalar::U32) } else { ty }
}

pub(crate) fn verify_type(ty: Type<'_>) -> Verdict {
    if let Some(object) = crate::NodeObject::of(ty) {
        return object.verify(ty);
    }
    let handle = Handle::of(ty).ok_or("unknown kind of resource, or unknown parameter")?;
    let Handle { kind, element, .. } = handle;
    let spelt = handle.ty(ty.context());
    require!(spelt == ty, "this type is spelt {spelt}");
    let has_element = kind.has_texels() || kind.is_structured() && handle.stride == 0 || kind.is_constant_block();
    require!(
        element.is_some() == has_element,
        "a {kind} {} an element type",
        if has_element { "needs" } else { "cannot have" }
    );
    require!(
        handle.feedback.is_some() == kind.is_feedback(),
        "a feedback texture, and nothing else, says what it records"
    );
    require!(handle.samples == 0 || kind.is_multisampled(), "a {kind} has no sample count");
    let read_only =
        kind.is_constant_block() || kind.is_sampler() || kind.is_cube() || kind == ResourceKind::AccelerationStructure;
    require!(!(read_only && handle.is_writable()), "a {kind} cannot be writable");
    let Some(element) = element else { return Ok(()) };
    let is_opaque =
        |part: Type<'_>| part.as_scalar().is_none() && part.part_count().is_none() && !part.is_inline_spirv();
    require!(!element.contains(&is_opaque), "a {kind} can hold only numbers, not {element}");
    require!(
        !kind.has_texels() || handle.texel().is_some(),
        "a texel is one to four scalars of one type, not {element}"
    );
    require!(!kind.is_constant_block() || element.members().is_some(), "a {kind} holds a struct, not {element}");
    Ok(())
}
