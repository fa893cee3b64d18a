//! What a compilation is asked to do.

use crate::UsageError;
use crate::command_line::CommandLine;
use hlsl_language::{
    DebugLevel, Denormals, HashInput, LanguageVersion, Options, ShaderModel, SourceOptions, Target, ValidatorVersion,
};
use hlsl_syntax::Severity;
use hlsl_syntax::warning::{self, Level};

/// Everything that decides the result of compiling a source file. It is read from DXC's flags, or set field by field.
///
/// ```
/// use hlsl_mlir::Settings;
/// use hlsl_mlir::language::{Profile, Target};
///
/// let mut settings = Settings::default();
/// settings.options.profile = Profile::parse("ps_6_6").unwrap();
/// settings.options.target = Target::Spirv;
/// settings.source.defines.push(("LIGHTS".to_owned(), "4".to_owned()));
/// assert_eq!(settings, Settings::from_flags(["-T", "ps_6_6", "-spirv", "-D", "LIGHTS=4"])?);
/// # Ok::<(), hlsl_mlir::UsageError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// How HLSL is read: the entry point, macros, include folders and the language's version.
    pub source: SourceOptions,
    /// How a shader is made, whatever its language: the profile, the target and the optimisation.
    pub options: Options,
    /// The `-W…` flags.
    pub warnings: Warnings,
    /// The `rootsig_1_x` profiles: compile no shader, only [`SourceOptions::root_signature_macro`].
    pub only_root_signature: bool,
    /// `-ftime-report`: fill [`Output::time_report`](crate::Output::time_report).
    pub time_report: bool,
    /// Passes and dialects beside the project's own.
    pub extension: crate::Extension,
}

/// Which warnings are shown, and which fail the compilation.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Warnings {
    /// `-no-warnings`.
    pub silenced: bool,
    /// `-WX`.
    pub as_errors: bool,
    /// The names of `-WNAME` and `-Wno-NAME`, with whether each is shown. The last one decides.
    pub shown: Vec<(String, bool)>,
    /// The names of `-Werror=NAME` and `-Wno-error=NAME`, which override `as_errors`. The last one decides.
    pub errors: Vec<(String, bool)>,
}

impl Warnings {
    /// What the warning with this flag becomes, if it is shown. A pragma wins over all flags but `-no-warnings`.
    pub(crate) fn severity(&self, flag: &str, pragma: Option<Level>) -> Option<Severity> {
        let last =
            |list: &[(String, bool)]| list.iter().rfind(|(name, _)| warning::controls(name, flag)).map(|last| last.1);
        let default = warning::default_level(flag);
        let is_promoted = self.as_errors && !self.silenced && !warning::is_beyond_dxc(flag);
        let level = match (last(&self.shown), last(&self.errors)) {
            (Some(false), _) => Level::Ignored,
            (_, Some(true)) => Level::Error,
            (None, _) if default == Level::Ignored => Level::Ignored,
            (_, None) if is_promoted || default == Level::Error => Level::Error,
            _ => Level::Warning,
        };
        match pragma.unwrap_or(level) {
            Level::Error if !self.silenced || default == Level::Error => Some(Severity::Error),
            Level::Warning if !self.silenced => Some(Severity::Warning),
            _ => None,
        }
    }
}

impl Settings {
    /// The settings that DXC's flags stand for. Flags that name files have no effect on them.
    pub fn from_flags(flags: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, UsageError> {
        Ok(CommandLine::parse(flags)?.settings)
    }

    /// Refuses a profile that is not supported, and settings that contradict each other.
    pub(crate) fn check(&self) -> Result<(), UsageError> {
        let Self { source, options, .. } = self;
        let (profile, vulkan, debug) = (options.profile, &options.vulkan, &options.debug);
        if !profile.is_supported() {
            return Err(UsageError::ShaderModel(profile));
        }
        let before_6_2 = profile.model < ShaderModel(6, 2);
        let newest_model = match options.validator {
            _ if options.target != Target::Dxil => None,
            ValidatorVersion::V16 => Some(ShaderModel(6, 6)),
            ValidatorVersion::V17 => Some(ShaderModel(6, 7)),
            _ => None,
        };
        let conflicts = [
            (
                newest_model.is_some_and(|newest| profile.model > newest),
                "-validator-version is older than the shader model",
            ),
            (newest_model.is_some() && profile.is_library(), "libraries are not supported for validators before 1.8"),
            (profile.is_library() && profile.model < ShaderModel(6, 3), "a library needs shader model 6.3 or newer"),
            (self.only_root_signature && options.target == Target::Spirv, "SPIR-V has no root signatures"),
            (options.native_16bit && before_6_2, "-enable-16bit-types needs shader model 6.2 or newer"),
            (
                options.native_16bit && source.version < LanguageVersion::V2018,
                "-enable-16bit-types needs -HV 2018 or newer",
            ),
            (options.denormals != Denormals::Any && before_6_2, "-denorm needs shader model 6.2 or newer"),
            (debug.embed && debug.level != DebugLevel::Full && debug.spirv.is_empty(), "-Qembed_debug needs -Zi"),
            (debug.hash == Some(HashInput::Source) && debug.level == DebugLevel::None, "-Zss needs -Zi or -Zs"),
            (debug.sources_in_module && debug.level == DebugLevel::Sources, "-Qsource_in_debug_module needs -Zi"),
            (
                source.payload_qualifiers == Some(true) && profile.model < ShaderModel(6, 6),
                "-enable-payload-qualifiers needs shader model 6.6 or newer",
            ),
            (source.legacy_compatibility && source.version > LanguageVersion::V2016, "-Gec needs -HV 2016"),
            (
                !vulkan.shifts.is_empty() && !vulkan.register_bindings.is_empty(),
                "-fvk-bind-register cannot be combined with a -fvk-*-shift flag",
            ),
        ];
        conflicts.iter().find(|(applies, _)| *applies).map_or(Ok(()), |(_, text)| Err(UsageError::Conflict(text)))
    }
}
