//! What an application settles when it makes a pipeline.

use hlsl_language::Profile;
use std::collections::BTreeMap;

/// Where Direct3D binds a resource. The class of the register follows from the resource's type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Register {
    pub number: u32,
    pub space: u32,
    /// The length of a binding array, in place of the one that the shader declares.
    pub count: Option<u32>,
}

/// Which entry point is compiled, and how it meets the rest of its pipeline.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Pipeline {
    /// Without one, the only entry point of the profile's stage, or else `main`.
    pub entry_point: Option<String>,
    /// Without one, the entry point's stage in the oldest shader model that has all that it uses.
    pub profile: Option<Profile>,
    /// The value of each override, by its `@id` in decimal, or by its name if it has none.
    pub overrides: BTreeMap<String, f64>,
    /// The register of each `(group, binding)`. Of one that is left out, the group is the space and the binding the number.
    pub bindings: BTreeMap<(u32, u32), Register>,
    /// The constant buffer of `var<immediate>`. Without one, it takes the first free register.
    pub immediates: Option<Register>,
    /// A constant buffer of three words that Direct3D does not give a shader: the first vertex and first instance of a
    /// draw, or the group counts of a dispatch. Without one, the former are 0, and the latter take the first free register.
    pub special_constants: Option<Register>,
    /// The locations that the fragment shader takes. A vertex shader gives only those, as Direct3D needs.
    pub fragment_inputs: Option<Vec<u32>>,
    /// Leaves indices unchecked, for trusted shaders.
    pub unchecked_indices: bool,
    /// Leaves workgroup memory undefined at the start.
    pub uninitialized_workgroup_memory: bool,
}
