//! What a command line asks for beside a compilation's settings.

/// What is to be done with the input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Compile it, if no flag says otherwise.
    #[default]
    Compile,
    /// `-P`.
    Preprocess,
    /// `-M`.
    ListDependencies,
    /// `-dumpbin`: the input is already compiled.
    ReadObject,
    /// `--emit-module`.
    EmitModule,
    /// `-link`: the inputs are units.
    Link,
    /// `--help`.
    Help,
    /// `--version`.
    Version,
    /// `--completions`.
    Completions(Shell),
}

impl Action {
    /// Whether it asks about the program. The other arguments are then not checked.
    pub(super) fn is_question(self) -> bool {
        matches!(self, Self::Help | Self::Version | Self::Completions(_))
    }
}

hlsl_language::keywords! {
    /// What `--completions` names.
    pub enum Shell {
        /// Bash.
        Bash = "bash",
        /// Zsh.
        Zsh = "zsh",
        /// Fish.
        Fish = "fish",
    }
}

/// The files to write. `-` stands for standard output.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Files {
    /// `-Fo`.
    pub object: Option<String>,
    /// `-Fc`.
    pub listing: Option<String>,
    /// `-Fh`.
    pub header: Option<String>,
    /// `-Fe`.
    pub messages: Option<String>,
    /// `--reproducer`.
    pub reproducer: Option<String>,
    /// `--reflect`.
    pub reflection: Option<String>,
    /// `-Fre`.
    pub reflection_part: Option<String>,
    /// `-Frs`.
    pub root_signature: Option<String>,
    /// `-Fsh`.
    pub hash: Option<String>,
    /// `-Fi`, or the default of `-P`.
    pub preprocessed: Option<String>,
    /// `-MF`, or the default of `-MD`.
    pub dependencies: Option<String>,
    /// `-getprivate`.
    pub private_data: Option<String>,
}

impl Files {
    /// Whether any file is to get the shader or something made from it.
    pub fn names_a_product(&self) -> bool {
        let Self { messages, dependencies, reproducer, .. } = self.clone();
        *self != Self { messages, dependencies, reproducer, ..Self::default() }
    }
}

/// Changes to a container once it is compiled or read. Each string names a file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edits {
    /// `-setrootsignature`.
    pub root_signature: Option<String>,
    /// `-verifyrootsignature`.
    pub verify_root_signature: Option<String>,
    /// `-extractrootsignature`.
    pub extract_root_signature: bool,
    /// `-setprivate`.
    pub private_data: Option<String>,
    /// `-Qstrip_priv`.
    pub strip_private_data: bool,
}

/// What `--batch` and the flags that go with it ask for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct BatchRequest {
    /// `--batch`.
    pub file: Option<String>,
    /// `--out-dir`.
    pub folder: Option<String>,
    /// `--out-ext`.
    pub extension: Option<String>,
    /// `--targets`. Without any, `-spirv` decides.
    pub targets: Vec<hlsl_language::Target>,
    /// `--shader-model`.
    pub shader_model: Option<String>,
    /// `--blobs`.
    pub blobs: bool,
    /// `--jobs`.
    pub jobs: Option<std::num::NonZeroUsize>,
}

impl BatchRequest {
    /// The [group](super::FlagDescription::group) of these flags and those of the cache.
    pub const GROUP: &str = "Batches and the cache";
}

/// Where results are kept.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CacheRequest {
    /// `--cache`.
    pub folder: Option<String>,
    /// `--cache-size`, in bytes.
    pub size: u64,
}

impl Default for CacheRequest {
    fn default() -> Self {
        Self { folder: None, size: 2 << 30 }
    }
}
