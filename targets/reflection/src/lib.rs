//! What a compiled shader expects of its application, in one model for DXIL and SPIR-V.
//!
//! It is always read from the compiled bytes, so a fresh compilation and a stored blob give the same.
//! `docs/reflection.md` describes its JSON, whose keys are the names of these fields.

mod dxil;
mod entry_points;
mod resources;
mod spirv;
mod types;
mod words;

pub use entry_points::{EntryPoint, Parameter, WaveSize};
pub use resources::{Binding, DescriptorType, Resource, SpecializationConstant, Texel};
pub use types::{BitField, Member, ScalarType, Type};

use hlsl_language::{Profile, Target};
use serde::{Deserialize, Serialize};

/// The version of the JSON. It changes only if a key that exists changes its meaning.
const VERSION: u32 = 1;

/// All that is known of one DXIL container or SPIR-V module.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reflection {
    version: u32,
    #[serde(with = "words")]
    pub target: Target,
    /// DXIL only.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub profile: Option<Profile>,
    /// What a device must support: Direct3D's optional features, or SPIR-V's capabilities and then its extensions.
    pub requirements: Vec<String>,
    pub entry_points: Vec<EntryPoint>,
    /// In the order of their bindings.
    pub resources: Vec<Resource>,
    /// In the order of their ids.
    pub specialization_constants: Vec<SpecializationConstant>,
}

/// Why a shader or its JSON could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("not a DXIL container or a SPIR-V module")]
    UnknownFormat,
    #[error(transparent)]
    Dxil(hlsl_dxil::ReadError),
    #[error(transparent)]
    Spirv(#[from] hlsl_spirv::ReadError),
    #[error("not the JSON of a reflection: {0}")]
    Json(String),
}

impl From<hlsl_dxil::ReadError> for Error {
    fn from(error: hlsl_dxil::ReadError) -> Self {
        if error == hlsl_dxil::ReadError::NotAContainer { Self::UnknownFormat } else { Self::Dxil(error) }
    }
}

impl Reflection {
    /// Reads a SPIR-V module, a DXIL container or the reflection blob of one, from any compiler.
    pub fn of_object(bytes: &[u8]) -> Result<Self, Error> {
        Ok(if hlsl_spirv::is_module(bytes) { spirv::reflect(bytes)? } else { dxil::reflect(bytes)? })
    }

    /// What `--reflect` writes.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("every key is a string") + "\n"
    }

    /// Keys that a later release has added are ignored.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }

        let wrong = |error: serde_json::Error| Error::Json(error.to_string());
        match serde_json::from_str(text).map_err(wrong)? {
            Header { version: VERSION } => serde_json::from_str(text).map_err(wrong),
            Header { version } => Err(Error::Json(format!("its version is {version}, and only {VERSION} is known"))),
        }
    }

    /// The first resource of that name.
    pub fn resource(&self, name: &str) -> Option<&Resource> {
        self.resources.iter().find(|resource| resource.name == name)
    }
}

/// The listing of a DXIL container in DXC's form, or the assembly of a SPIR-V module.
pub fn disassemble(bytes: &[u8]) -> Result<String, Error> {
    Ok(if hlsl_spirv::is_module(bytes) { hlsl_spirv::disassemble(bytes)? } else { hlsl_dxil::disassemble(bytes)? })
}

/// Whether JSON leaves a field out.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
