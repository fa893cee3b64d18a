//! The options that ask for debug information.

use crate::{Keyword, Options, Target, keywords, keywords::serialize_as_text};
use serde::{Deserialize, Serialize};

/// How this compiler names itself in what it writes.
pub const PRODUCER: &str = concat!("hlsl-mlir ", env!("CARGO_PKG_VERSION"));

keywords! {
    /// How much a PDB holds.
    #[derive(Default)]
    pub enum DebugLevel {
        #[default]
        None = "none",
        /// `-Zs`: the sources and the arguments, from which a debugger compiles the shader again.
        Sources = "sources",
        /// `-Zi`: lines, scopes and variables too.
        Full = "full",
    }
}

keywords! {
    /// What the hash of a DXIL shader is made from.
    pub enum HashInput {
        /// `-Zsb`.
        Binary = "binary",
        /// `-Zss`.
        Source = "source",
    }
}

keywords! {
    /// What `-fspv-debug` names.
    #[non_exhaustive]
    pub enum SpirvDebug {
        File = "file",
        Source = "source",
        Line = "line",
        Tool = "tool",
        Rich = "rich",
        RichWithSource = "rich-with-source",
        Vulkan = "vulkan",
        VulkanWithSource = "vulkan-with-source",
    }
}

serialize_as_text!(DebugLevel: DebugLevel::from_word, HashInput: HashInput::from_word, SpirvDebug: SpirvDebug::from_word);

/// What is kept for a debugger. None of these changes the code of a shader.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct DebugOptions {
    /// `-Zs` or `-Zi`.
    pub level: DebugLevel,
    /// Either choice also gives the container the name of a PDB. Without one, the hash is of the binary.
    pub hash: Option<HashInput>,
    /// `-Qembed_debug`: the container holds the debug information too.
    pub embed: bool,
    /// `-Qstrip_debug`, which overrules `embed`.
    pub strip: bool,
    /// `-Qsource_in_debug_module`: a PDB has its sources in the LLVM module, where old tools look for them.
    pub sources_in_module: bool,
    /// `-Fd`: the name of the PDB. One that ends in a slash or backslash is a folder, and the hash names the file.
    pub pdb: Option<String>,
    /// `-fspv-debug`, which overrules `level`. DXIL ignores it.
    pub spirv: Vec<SpirvDebug>,
    /// The command line to record, as the name of each flag without its dash, and its value. A further value has no name.
    pub arguments: Vec<(String, String)>,
}

/// The words of a command line, from [recorded arguments](DebugOptions::arguments).
pub fn command_line(arguments: &[(String, String)]) -> Vec<String> {
    let words = |(name, value): &(String, String)| {
        [(!name.is_empty()).then(|| format!("-{name}")), (!value.is_empty()).then(|| value.clone())]
    };
    arguments.iter().flat_map(words).flatten().collect()
}

impl DebugOptions {
    /// Whether SPIR-V gets any of these kinds of information.
    pub fn spirv_has(&self, kinds: &[SpirvDebug]) -> bool {
        let implied: &[_] = if self.level == DebugLevel::Full { &[SpirvDebug::Line, SpirvDebug::Tool] } else { &[] };
        (if self.spirv.is_empty() { implied } else { &self.spirv }).iter().any(|kind| kinds.contains(kind))
    }
}

impl Options {
    /// Whether the output says anything of the source files or the command line.
    pub fn describes_sources(&self) -> bool {
        match self.target {
            Target::Dxil => self.debug.level != DebugLevel::None,
            Target::Spirv => self.debug.spirv_has(SpirvDebug::ALL),
        }
    }

    /// Whether the output describes scopes and variables.
    pub fn describes_variables(&self) -> bool {
        use SpirvDebug::{Rich, RichWithSource, Vulkan, VulkanWithSource};
        match self.target {
            Target::Dxil => self.debug.level == DebugLevel::Full,
            Target::Spirv => self.debug.spirv_has(&[Rich, RichWithSource, Vulkan, VulkanWithSource]),
        }
    }
}
