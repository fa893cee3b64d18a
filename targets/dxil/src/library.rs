//! What a library shows to the outside. Its metadata and its `RDAT` part are written from it.

use crate::flags::ShaderFlags;
use crate::shader::Shader;
use hlsl_language::{Stage, SubobjectKind};
use hlsl_root_signature::RootSignature;
use std::collections::BTreeMap;

pub(crate) struct Library {
    /// What is true of the library as a whole: its profile, flags and resources.
    pub(crate) whole: Shader,
    pub(crate) auto_binding_space: Option<u32>,
    /// In the order of the LLVM module.
    pub(crate) functions: Vec<Function>,
    /// By name.
    pub(crate) subobjects: BTreeMap<String, Subobject>,
}

pub(crate) struct Subobject {
    pub(crate) kind: SubobjectKind,
    pub(crate) numbers: Vec<u32>,
    pub(crate) texts: Vec<String>,
    /// What the text of a root signature compiles to.
    pub(crate) root_signature: Option<RootSignature>,
}

pub(crate) struct Function {
    /// Its name in the LLVM module.
    pub(crate) symbol: String,
    /// What its own code and signatures ask of the device.
    pub(crate) flags: ShaderFlags,
    /// Unless it is only exported, or is a patch-constant function. It lists no resources.
    pub(crate) shader: Option<Shader>,
}

impl Function {
    pub(crate) fn stage(&self) -> Stage {
        self.shader.as_ref().map_or(Stage::Library, |shader| shader.profile.stage)
    }
}
