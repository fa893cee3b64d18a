//! What a library shows to the outside. Its metadata and its `RDAT` part are written from it.

use crate::flags::ShaderFlags;
use crate::shader::Shader;
use hlsl_language::Stage;

pub(crate) struct Library {
    /// What is true of the library as a whole: its profile, flags and resources.
    pub(crate) whole: Shader,
    pub(crate) auto_binding_space: Option<u32>,
    /// In the order of the LLVM module.
    pub(crate) functions: Vec<Function>,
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
