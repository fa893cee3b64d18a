//! Direct3D's root signatures: their language, their rules and their binary form. Nothing here knows MLIR.
//!
//! A module carries its root signature as text. The front end parses it to point at its errors, and the DXIL target
//! parses it to check the shader's bindings and to write the RTS0 part.
//!
//! ```
//! use hlsl_language::RootSignatureVersion;
//! use hlsl_root_signature::RootSignature;
//!
//! let signature = RootSignature::parse("CBV(b0), DescriptorTable(SRV(t0, numDescriptors = 4))", RootSignatureVersion::V11)?;
//! assert_eq!(signature.to_bytes()[..8], [2, 0, 0, 0, 2, 0, 0, 0]);
//! # Ok::<(), hlsl_root_signature::Error>(())
//! ```

mod binary;
mod decode;
mod lexer;
mod parser;
mod rules;
mod text;
mod words;

pub use rules::Binding;

use hlsl_language::{RegisterClass, RootSignatureVersion, SubobjectKind};

/// A count of descriptors that has no end, and an offset that follows the range before.
const OPEN: u32 = u32::MAX;

/// What is wrong with the text of a root signature.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("root signature error - {message}")]
#[non_exhaustive]
pub struct Error {
    /// In bytes from the start of the text.
    pub offset: usize,
    pub message: String,
}

fn fail<T>(offset: usize, message: impl Into<String>) -> Result<T, Error> {
    Err(Error { offset, message: message.into() })
}

/// A root signature that keeps Direct3D's rules. Enumerations and flags have Direct3D's numbers.
#[derive(Clone, Debug, PartialEq)]
pub struct RootSignature {
    version: RootSignatureVersion,
    flags: u32,
    parameters: Vec<Parameter>,
    samplers: Vec<StaticSampler>,
}

#[derive(Clone, Debug, PartialEq)]
struct Parameter {
    visibility: u32,
    kind: ParameterKind,
}

#[derive(Clone, Debug, PartialEq)]
enum ParameterKind {
    Table(Vec<Range>),
    Constants { register: Range, count: u32 },
    Descriptor(Range),
}

/// Registers of one class. Outside a table there is one, at no offset.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Range {
    /// Where the text declares it.
    place: usize,
    class: RegisterClass,
    register: u32,
    space: u32,
    count: u32,
    flags: u32,
    offset: u32,
}

#[derive(Clone, Debug, PartialEq)]
struct StaticSampler {
    register: Range,
    visibility: u32,
    filter: u32,
    address: [u32; 3],
    mip_bias: f32,
    max_anisotropy: u32,
    comparison: u32,
    border: u32,
    levels: [f32; 2],
}

impl RootSignature {
    /// Reads the root signature of a shader.
    pub fn parse(text: &str, version: RootSignatureVersion) -> Result<Self, Error> {
        Self::read(text, version, false)
    }

    /// Reads a root signature that stands alone, and so may be a local one.
    pub fn parse_standalone(text: &str, version: RootSignatureVersion) -> Result<Self, Error> {
        Self::read(text, version, true)
    }

    /// Reads the root signature of a subobject. A `LocalRootSignature` is local whether its text says so or not.
    pub fn parse_subobject(kind: SubobjectKind, text: &str, version: RootSignatureVersion) -> Result<Self, Error> {
        let is_local = kind == SubobjectKind::LocalRootSignature;
        let mut signature = Self::read(text, version, is_local)?;
        signature.flags |= if is_local { words::LOCAL_ROOT_SIGNATURE } else { 0 };
        Ok(signature)
    }

    fn read(text: &str, version: RootSignatureVersion, may_be_local: bool) -> Result<Self, Error> {
        let signature = parser::parse(text, version, may_be_local)?;
        signature.check_rules().map(|()| signature)
    }
}
