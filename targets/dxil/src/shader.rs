//! What a shader shows to the outside. Both the metadata and the container's parts are written from it, so the
//! validator finds them alike.

use crate::flags::ShaderFlags;
use hlsl_dx_dialect::{Binding, EntryPoint, ResourceProperties, SignatureElement};
use hlsl_language::{Profile, RegisterClass, Scalar};

pub(crate) struct Shader {
    pub(crate) profile: Profile,
    pub(crate) native_16bit: bool,
    pub(crate) entry: EntryPoint,
    pub(crate) flags: ShaderFlags,
    pub(crate) resources: Vec<Resource>,
    pub(crate) inputs: Signature,
    pub(crate) outputs: Signature,
    pub(crate) dependencies: Dependencies,
    pub(crate) root_signature: Option<hlsl_root_signature::RootSignature>,
}

pub(crate) struct Resource {
    pub(crate) name: String,
    pub(crate) binding: Binding,
    pub(crate) properties: ResourceProperties,
    pub(crate) has_64bit_atomics: bool,
}

#[derive(Default)]
pub(crate) struct Signature {
    pub(crate) elements: Vec<Element>,
}

/// An element of a signature, with a bit for each of its columns that the code touches.
pub(crate) struct Element {
    pub(crate) declared: SignatureElement,
    pub(crate) used: u8,
    /// The columns that are accessed at a row which is not constant.
    pub(crate) indexed: u8,
}

/// One bit for each of the 32 × 4 components of a signature.
pub(crate) type Components = u128;

/// Which components of the output signature depend on what.
#[derive(Default)]
pub(crate) struct Dependencies {
    pub(crate) on_view: Components,
    /// An entry for each component of the input signature.
    pub(crate) on_inputs: Vec<Components>,
}

impl Shader {
    /// The resources of one class. Their places here are their numbers.
    pub(crate) fn resources(&self, class: RegisterClass) -> impl Iterator<Item = &Resource> {
        self.resources.iter().filter(move |resource| resource.properties.class() == class)
    }

    /// The bytes that a scalar takes in memory.
    pub(crate) fn stored_size(&self, scalar: Scalar) -> u32 {
        scalar.bits().max(if self.native_16bit { 16 } else { 32 }) / 8
    }

    /// The dependencies as masks of output components: that of the view if it is used, and then one for each of the
    /// first `inputs` input components.
    pub(crate) fn dependency_words(&self, inputs: u32) -> Vec<u32> {
        let view = self.flags.contains(ShaderFlags::VIEW_ID).then_some(self.dependencies.on_view);
        let inputs = (0..inputs as usize).map(|input| self.dependencies.on_inputs.get(input).copied().unwrap_or(0));
        let words = self.outputs.components().div_ceil(32);
        let split = |mask: Components| (0..words).map(move |word| (mask >> (32 * word)) as u32);
        view.into_iter().chain(inputs).flat_map(split).collect()
    }
}

impl Signature {
    /// One more than the last component that is packed, counting four in each register.
    pub(crate) fn components(&self) -> u32 {
        let end = |element: &SignatureElement| Some(element.component(element.rows() - 1, element.columns - 1)? + 1);
        self.declared().filter_map(end).max().unwrap_or(0)
    }

    pub(crate) fn registers(&self) -> u32 {
        self.components().div_ceil(4)
    }

    pub(crate) fn declared(&self) -> impl Iterator<Item = &SignatureElement> {
        self.elements.iter().map(|element| &element.declared)
    }
}
