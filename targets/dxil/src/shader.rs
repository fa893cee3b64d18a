//! What a shader shows to the outside. Both the metadata and the container's parts are written from it, so the
//! validator finds them alike.

use crate::dependencies::Table;
use crate::flags::ShaderFlags;
pub(crate) use crate::program::Element;
use hlsl_dx_dialect::{
    Binding, Declaration, EntryPoint, ResourceProperties, STREAMS, SignatureElement, SystemValue, in_memory, keys,
    stored_scalar,
};
use hlsl_ir::{Module, Op, Type, TypeKind};
use hlsl_language::{Profile, RegisterClass, Scalar};

pub(crate) struct Shader {
    /// In a library, it has the stage of this entry point.
    pub(crate) profile: Profile,
    pub(crate) in_library: bool,
    pub(crate) native_16bit: bool,
    pub(crate) validator: hlsl_language::ValidatorVersion,
    pub(crate) entry: EntryPoint,
    pub(crate) flags: ShaderFlags,
    pub(crate) resources: Vec<Resource>,
    pub(crate) inputs: Signature,
    pub(crate) outputs: Signature,
    /// The patch constants, or a mesh shader's outputs for each primitive.
    pub(crate) third: Signature,
    /// A bit for each stream of a geometry shader. The first is always there.
    pub(crate) streams: u32,
    pub(crate) dependencies: Vec<Table>,
    /// Of a mesh's payload, a ray's, or the parameter of a callable shader.
    pub(crate) payload_bytes: u32,
    /// Of the attributes of a hit.
    pub(crate) attribute_bytes: u32,
    /// Of the variables that the exported code uses.
    pub(crate) groupshared_bytes: u32,
    pub(crate) root_signature: Option<hlsl_root_signature::RootSignature>,
}

pub(crate) struct Resource {
    pub(crate) name: String,
    pub(crate) binding: Binding,
    pub(crate) properties: ResourceProperties,
    pub(crate) has_64bit_atomics: bool,
}

impl Resource {
    /// The name by which linking tells that resources of two libraries are one.
    pub(crate) fn link_name(&self) -> &str {
        link_name(&self.name)
    }
}

/// DXIL names a resource without its namespace.
pub(crate) fn link_name(name: &str) -> &str {
    name.rsplit("::").next().unwrap_or_default()
}

#[derive(Default)]
pub(crate) struct Signature {
    pub(crate) elements: Vec<Element>,
}

impl Shader {
    /// Whether the output keeps to the ways of a validator before 1.8.
    pub(crate) fn is_for_old_validator(&self) -> bool {
        self.validator < hlsl_language::ValidatorVersion::V18
    }

    /// The signature elements or globals that are not another entry point's.
    pub(crate) fn declarations<'c>(&self, module: Module<'c>, kind: Declaration) -> impl Iterator<Item = Op<'c>> {
        module.declarations(kind).filter(|op| op.try_get(keys::OWNER).is_none_or(|owner| owner == self.entry.name))
    }

    /// The resources of one class. Their places here are their numbers.
    pub(crate) fn resources(&self, class: RegisterClass) -> impl Iterator<Item = &Resource> {
        self.resources.iter().filter(move |resource| resource.properties.class() == class)
    }

    /// The bytes that a scalar takes in memory.
    pub(crate) fn stored_size(&self, scalar: Scalar) -> u32 {
        scalar.bits().max(if self.native_16bit { 16 } else { 32 }) / 8
    }

    /// The size and alignment in bytes of a type that memory has. It is laid out as in C.
    pub(crate) fn extent(&self, ty: Type<'_>) -> (u32, u32) {
        let round_up = |size: u32, alignment| size.checked_next_multiple_of(alignment).unwrap_or(u32::MAX);
        match ty.kind() {
            TypeKind::Array { length, element } => {
                let (size, alignment) = self.extent(element);
                (size.saturating_mul(length.unwrap_or(0)), alignment)
            }
            TypeKind::Struct { .. } => {
                let add = |(end, most): (u32, u32), (size, alignment): (u32, u32)| {
                    (round_up(end, alignment).saturating_add(size), most.max(alignment))
                };
                let (end, alignment) = ty.parts().map(|member| self.extent(member)).fold((0, 1), add);
                (round_up(end, alignment), alignment)
            }
            _ => ty.scalar().or(stored_scalar(ty)).map_or((0, 1), |scalar| {
                let size = self.stored_size(in_memory(scalar));
                (size * ty.scalar_count() as u32, size)
            }),
        }
    }

    pub(crate) fn signature(&self, kind: Declaration) -> &Signature {
        match kind {
            Declaration::Input => &self.inputs,
            Declaration::Output => &self.outputs,
            _ => &self.third,
        }
    }

    pub(crate) fn signature_mut(&mut self, kind: Declaration) -> &mut Signature {
        match kind {
            Declaration::Input => &mut self.inputs,
            Declaration::Output => &mut self.outputs,
            _ => &mut self.third,
        }
    }
}

impl Signature {
    /// For each stream, one more than the last component that is packed, counting four in each register.
    pub(crate) fn components(&self) -> [u32; STREAMS as usize] {
        let mut ends = [0; STREAMS as usize];
        for element in self.declared() {
            let end = element.component(element.rows() - 1, element.columns - 1).map_or(0, |last| last + 1);
            ends[element.stream as usize] = end.max(ends[element.stream as usize]);
        }
        ends
    }

    /// For each stream, how many registers it takes.
    pub(crate) fn registers(&self) -> [u8; STREAMS as usize] {
        self.components().map(|components| components.div_ceil(4) as u8)
    }

    pub(crate) fn declared(&self) -> impl Iterator<Item = &SignatureElement> {
        self.elements.iter().map(|element| &element.declared)
    }

    pub(crate) fn has(&self, value: SystemValue) -> bool {
        self.declared().any(|element| element.system_value == value)
    }
}
