//! DXC's command line.
//!
//! Its spellings (`/Fo`, `-Dx=1`, `-fvk-t-shift 8 all`) fit no argument library, so the flags are rows of a table.

mod error;
mod flags;
mod row;
mod values;

pub use error::UsageError;

use crate::Settings;
use flags::FLAGS;
use hlsl_language::{LanguageVersion, ShaderModel};
use row::{Effect, Flag, Form};
use std::path::Path;

/// The meaning of DXC's arguments.
///
/// ```
/// let command = hlsl_mlir::CommandLine::parse(["/Tcs_6_6", "-D", "N=4", "-Fo", "a.dxil", "a.hlsl"])?;
/// assert_eq!(command.settings.options.profile.to_string(), "cs_6_6");
/// assert_eq!(command.output.as_deref(), Some("a.dxil"));
/// # Ok::<(), hlsl_mlir::UsageError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CommandLine {
    pub settings: Settings,
    /// The argument that is not a flag. `-` stands for standard input.
    pub input: Option<String>,
    /// `-Fo`.
    pub output: Option<String>,
    /// `--help`. Nothing else is checked then.
    pub help: bool,
    /// `--version`. Nothing else is checked then.
    pub version: bool,
    /// Warnings about the arguments themselves.
    pub warnings: Vec<String>,
}

/// A command line that is still being read.
#[derive(Default)]
struct Draft {
    command: CommandLine,
    profile: Option<values::Product>,
    version: Option<LanguageVersion>,
    given: Vec<&'static Flag>,
}

impl CommandLine {
    /// Reads the arguments after the program's name.
    pub fn parse(arguments: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, UsageError> {
        let (flags, others) = Self::split(arguments);
        let mut draft = Draft::default();
        for argument in others {
            if argument.starts_with('-') && argument != "-" {
                return Err(UsageError::unknown_flag(argument));
            }
            if let Some(first) = draft.command.input.replace(argument.clone()) {
                return Err(UsageError::SecondInput { first, second: argument });
            }
        }
        let mut flags = flags.iter().map(String::as_str);
        while let Some((flag, joined)) = flags.next().and_then(find) {
            let values: Vec<&str> = joined.into_iter().chain(flags.by_ref()).take(flag.form.values()).collect();
            draft.apply(flag, &values)?;
        }
        draft.finish()
    }

    /// Separates DXC's flags, with their values, from the other arguments. A program with flags of its own reads those
    /// from the second list, and passes the first to [`Self::parse`].
    pub fn split(arguments: impl IntoIterator<Item: AsRef<str>>) -> (Vec<String>, Vec<String>) {
        let (mut flags, mut others) = (Vec::new(), Vec::new());
        let mut arguments = arguments.into_iter().map(|argument| argument.as_ref().to_owned());
        while let Some(argument) = arguments.next() {
            // `/Data/a.hlsl` would also be the flag `/D` with a value.
            let is_file = || argument.starts_with('/') && Path::new(&argument).is_file();
            match find(&argument).filter(|_| !is_file()) {
                Some((flag, joined)) => {
                    let separate = flag.form.values() - usize::from(joined.is_some());
                    flags.push(argument);
                    flags.extend(arguments.by_ref().take(separate));
                }
                None => others.push(argument),
            }
        }
        (flags, others)
    }

    /// One line for each flag that has an effect, then the names of those that are accepted without one.
    pub fn describe_flags() -> String {
        let mut text = String::new();
        let mut without_effect = Vec::new();
        for flag in FLAGS {
            match flag.effect {
                Effect::Set { help, .. } => text += &format!("  {:<41} {help}\n", flag.usage()),
                Effect::None => without_effect.push(format!("-{}", flag.names[0])),
                Effect::Unsupported(_) => {}
            }
        }
        text += "\nAccepted, with no effect on the output:\n";
        without_effect.chunks(5).for_each(|names| text += &format!("  {}\n", names.join(" ")));
        text
    }
}

/// The flag with the longest name that an argument spells, and the value that is joined to it.
fn find(argument: &str) -> Option<(&'static Flag, Option<&str>)> {
    let text = argument.strip_prefix(['-', '/'])?;
    let spellings = FLAGS.iter().flat_map(|flag| flag.names.iter().map(move |name| (flag, name)));
    let matches = spellings.filter_map(|(flag, name)| match (text.strip_prefix(name)?, flag.form) {
        (rest, Form::Joined(_)) => Some((flag, Some(rest))),
        ("", _) => Some((flag, None)),
        (rest, Form::JoinedOrSeparate(_)) => Some((flag, Some(rest))),
        _ => None,
    });
    matches.min_by_key(|(_, joined)| joined.map_or(0, str::len))
}

/// Pairs of flags that ask for opposite things.
const OPPOSITES: [(&str, &str); 6] = [
    ("Zpr", "Zpc"),
    ("Gfa", "Gfp"),
    ("Gec", "Ges"),
    ("fvk-use-dx-layout", "fvk-use-gl-layout"),
    ("fvk-use-dx-layout", "fvk-use-scalar-layout"),
    ("fvk-use-gl-layout", "fvk-use-scalar-layout"),
];

impl Draft {
    fn apply(&mut self, flag: &'static Flag, values: &[&str]) -> Result<(), UsageError> {
        if values.len() < flag.form.values() {
            return Err(UsageError::MissingValue { usage: flag.usage() });
        }
        self.given.push(flag);
        match flag.effect {
            Effect::Set { apply, .. } => apply(self, values).map_err(|expected| UsageError::InvalidValue {
                flag: flag.names[0].trim_end_matches('='),
                value: values.join(" "),
                expected,
            }),
            Effect::None | Effect::Unsupported(_) => Ok(()),
        }
    }

    fn finish(self) -> Result<CommandLine, UsageError> {
        let Self { mut command, profile, version, given } = self;
        if command.help || command.version {
            return Ok(command);
        }
        let Settings { source, options, only_root_signature, .. } = &mut command.settings;
        for flag in &given {
            if matches!(flag.effect, Effect::Unsupported(on) if on.is_none_or(|target| target == options.target)) {
                return Err(UsageError::UnsupportedFlag(flag.names[0].trim_end_matches('=')));
            }
        }
        let is_given = |name: &str| given.iter().any(|flag| flag.names[0] == name);
        if let Some(&(first, second)) = OPPOSITES.iter().find(|(first, second)| is_given(first) && is_given(second)) {
            return Err(UsageError::Opposites(first, second));
        }
        match profile.ok_or(UsageError::MissingProfile)? {
            values::Product::Shader(profile) => options.profile = profile,
            values::Product::RootSignature(version) => {
                (*only_root_signature, options.root_signature_version) = (true, version);
                source.root_signature_macro = Some(source.entry_point.clone());
            }
        }
        // As the `dxc` program does, for build scripts that were written for FXC.
        if (ShaderModel(4, 0)..=ShaderModel(5, 1)).contains(&options.profile.model) {
            let old = options.profile;
            options.profile.model = ShaderModel::OLDEST;
            command.warnings.push(format!("the profile {old} is compiled as {}", options.profile));
        }
        source.version = version.or(source.legacy_compatibility.then_some(LanguageVersion::V2016)).unwrap_or_default();
        command.settings.check()?;
        Ok(command)
    }
}
