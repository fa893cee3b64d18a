//! What a compilation is asked to do.

use crate::UsageError;
use hlsl_language::{DebugLevel, Denormals, HashInput, LanguageVersion, Options, ShaderModel, SourceOptions, Stage};
use hlsl_syntax::Severity;

/// Everything that decides the result of compiling a source file. [`CommandLine`](crate::CommandLine) reads it from
/// DXC's flags.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    pub source: SourceOptions,
    pub options: Options,
    pub warnings: Warnings,
    /// The `rootsig_1_x` profiles: compile no shader, only [`SourceOptions::root_signature_macro`].
    pub only_root_signature: bool,
}

/// Which warnings are shown, and which fail the compilation.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Warnings {
    /// `-no-warnings`.
    pub silenced: bool,
    /// `-WX`.
    pub as_errors: bool,
    /// The names of `-Wno-NAME`.
    pub disabled: Vec<String>,
    /// The names of `-Werror=NAME` and `-Wno-error=NAME`, which override `as_errors`. The last one decides.
    pub errors: Vec<(String, bool)>,
}

impl Warnings {
    /// What the warning with this flag becomes, if it is shown.
    pub(crate) fn severity(&self, flag: &str) -> Option<Severity> {
        if self.silenced || self.disabled.iter().any(|disabled| disabled == flag) {
            return None;
        }
        let is_error = self.errors.iter().rfind(|(name, _)| name == flag).map_or(self.as_errors, |&(_, set)| set);
        Some(if is_error { Severity::Error } else { Severity::Warning })
    }
}

impl Settings {
    /// Refuses a profile that is not supported, and settings that contradict each other.
    pub(crate) fn check(&self) -> Result<(), UsageError> {
        let Self { source, options, .. } = self;
        let (profile, vulkan, debug) = (options.profile, &options.vulkan, &options.debug);
        if !(ShaderModel::OLDEST..=ShaderModel::NEWEST).contains(&profile.model) {
            return Err(UsageError::ShaderModel(profile));
        }
        if profile.stage == Stage::Library {
            return Err(UsageError::Stage(profile));
        }
        let before_6_2 = profile.model < ShaderModel(6, 2);
        let conflicts = [
            (
                self.only_root_signature && options.target == hlsl_language::Target::Spirv,
                "SPIR-V has no root signatures",
            ),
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
