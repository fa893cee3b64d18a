//! DXC's command line.
//!
//! Its spellings (`/Fo`, `-Dx=1`, `-fvk-t-shift 8 all`) fit no argument library, so the flags are rows of a table.

mod describe;
mod error;
mod flags;
mod request;
mod row;
mod values;

pub use describe::{FlagDescription, Support};
pub use error::UsageError;
pub use request::{Action, BatchRequest, CacheRequest, Edits, Files, Shell};

use crate::Settings;
use flags::FLAGS;
use hlsl_language::{DebugLevel, LanguageVersion, Options, ShaderModel, Stage, Target};
use row::{Effect, Flag, Form};
use std::path::Path;

/// The meaning of DXC's arguments.
///
/// ```
/// let command = hlsl_mlir::CommandLine::parse(["/Tcs_6_6", "-D", "N=4", "-Fo", "a.dxil", "a.hlsl"])?;
/// assert_eq!(command.settings.options.profile.to_string(), "cs_6_6");
/// assert_eq!(command.files.object.as_deref(), Some("a.dxil"));
/// # Ok::<(), hlsl_mlir::UsageError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CommandLine {
    pub settings: Settings,
    pub action: Action,
    /// The argument that is not a flag. `-` stands for standard input.
    pub input: Option<String>,
    /// With `-link`, all the inputs. One argument may name several, between semicolons.
    pub units: Vec<String>,
    pub files: Files,
    pub edits: Edits,
    pub batch: BatchRequest,
    pub cache: CacheRequest,
    /// `-Vn`.
    pub header_variable: Option<String>,
    /// `-H`.
    pub show_includes: bool,
    /// `-encoding`: text is wanted in `wchar_t`s.
    pub wide_text: bool,
    /// The `-fdiagnostics-…` flags, for [`Diagnostic::render`](crate::Diagnostic::render).
    pub diagnostics: crate::DiagnosticStyle,
    /// Warnings about the arguments themselves.
    pub warnings: Vec<String>,
}

/// A command line that is still being read.
#[derive(Default)]
struct Draft {
    command: CommandLine,
    profile: Option<values::Product>,
    version: Option<LanguageVersion>,
    default_dependency_file: bool,
    inputs: Vec<String>,
    /// The argument that follows `-P`.
    after_preprocess: Option<String>,
    given: Vec<&'static Flag>,
    /// What debug information records of the command line.
    arguments: Vec<(String, String)>,
}

hlsl_language::keywords! {
    /// What `-encoding` names.
    enum Encoding {
        Utf8 = "utf8",
        Utf16 = "utf16",
        Utf32 = "utf32",
        Wide = "wide",
    }
}

impl CommandLine {
    /// Reads the arguments after the program's name.
    pub fn parse(arguments: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, UsageError> {
        let arguments: Vec<String> = arguments.into_iter().map(|argument| argument.as_ref().to_owned()).collect();
        let (flags, others) = Self::split(&arguments);
        if let Some(unknown) = others.iter().find(|argument| argument.starts_with('-') && *argument != "-") {
            return Err(UsageError::unknown_flag(unknown.clone()));
        }
        let mut draft = Draft { inputs: others.into_iter().filter(|it| !it.is_empty()).collect(), ..Draft::default() };
        let is_preprocess = |argument: &String| ["-P", "/P", "-Po", "/Po"].contains(&argument.as_str());
        draft.after_preprocess = arguments.into_iter().skip_while(|argument| !is_preprocess(argument)).nth(1);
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

    /// Each flag and its value, as a PDB has them. What is not known as a flag has no name.
    pub(crate) fn pair_up(mut arguments: &[&str]) -> Vec<(String, String)> {
        let mut pairs = Vec::new();
        while let Some(&argument) = arguments.split_off_first() {
            let Some((flag, joined)) = find(argument) else {
                pairs.push((String::new(), argument.to_owned()));
                continue;
            };
            let separate = (flag.form.values() - usize::from(joined.is_some())).min(arguments.len());
            pairs
                .extend(flag.pairs(&[joined.as_slice(), arguments.split_off(..separate).unwrap_or_default()].concat()));
        }
        pairs
    }

    /// Whether `-Zi` has made debug information that no flag gives a place. DXC's program, and its older interfaces,
    /// then put that into the container.
    pub fn has_unplaced_debug_info(&self) -> bool {
        let Options { target, debug, .. } = &self.settings.options;
        matches!((self.action, *target, debug.level), (Action::Compile | Action::Link, Target::Dxil, DebugLevel::Full))
            && !(debug.embed || debug.strip || debug.pdb.is_some())
    }

    /// The file that the rule of a dependency file is for: the first output that is named, or else the input.
    pub fn main_output(&self) -> &str {
        let Files { object, header, listing, preprocessed, .. } = &self.files;
        [object, header, listing, preprocessed, &self.input].into_iter().find_map(Option::as_deref).unwrap_or("-")
    }

    /// The arguments less each use of one flag, which is named without its dash.
    pub fn without(name: &str, arguments: Vec<String>) -> Vec<String> {
        let mut kept = Vec::new();
        let mut arguments = arguments.into_iter();
        while let Some(argument) = arguments.next() {
            let found =
                find(&argument).map(|(flag, joined)| (flag, flag.form.values() - usize::from(joined.is_some())));
            let whole = std::iter::once(argument).chain(arguments.by_ref().take(found.map_or(0, |(_, count)| count)));
            kept.extend(whole.filter(|_| found.is_none_or(|(flag, _)| flag.names[0] != name)));
        }
        kept
    }
}

/// The flag with the longest name that an argument spells, and the value that is joined to it.
fn find(argument: &str) -> Option<(&'static Flag, Option<&str>)> {
    let text = argument.strip_prefix(['-', '/'])?;
    let spellings = FLAGS.iter().flat_map(|flag| flag.names.iter().map(move |name| (flag, name)));
    let spellings = spellings.filter(|(_, name)| name.as_bytes().first() == text.as_bytes().first());
    let matches = spellings.filter_map(|(flag, name)| match (after_name(text, name)?, flag.form) {
        (rest, Form::Joined(_)) => Some((flag, Some(rest))),
        ("", _) => Some((flag, None)),
        (rest, Form::JoinedOrSeparate(_)) => Some((flag, Some(rest))),
        _ => None,
    });
    matches.min_by_key(|(_, joined)| joined.map_or(0, str::len))
}

fn after_name<'t>(text: &'t str, name: &str) -> Option<&'t str> {
    let (start, rest) = text.split_at_checked(name.len())?;
    let unify = |byte| if byte == b'_' { b'-' } else { byte };
    start.bytes().map(unify).eq(name.bytes().map(unify)).then_some(rest)
}

/// Pairs of flags that ask for opposite things.
const OPPOSITES: &[(&str, &str)] = &[
    ("Zi", "Zs"),
    ("Zss", "Zsb"),
    ("Zpr", "Zpc"),
    ("Gfa", "Gfp"),
    ("Gec", "Ges"),
    ("fvk-use-dx-layout", "fvk-use-gl-layout"),
    ("pack-prefix-stable", "pack-optimized"),
    ("Qstrip_rootsignature", "extractrootsignature"),
];

impl Draft {
    fn apply(&mut self, flag: &'static Flag, values: &[&str]) -> Result<(), UsageError> {
        if values.len() < flag.form.values() {
            return Err(UsageError::MissingValue { usage: flag.usage() });
        }
        self.given.push(flag);
        // Where output goes must not change that output.
        if !flag.names[0].starts_with(['F', 'M']) && !flag.names[0].starts_with("-cache") {
            self.arguments.extend(flag.pairs(values));
        }
        match flag.effect {
            Effect::Set { apply, .. } => apply(self, values).map_err(|expected| UsageError::InvalidValue {
                flag: flag.names[0].trim_end_matches('='),
                value: values.join(" "),
                expected,
            }),
            Effect::Heading(_) | Effect::None | Effect::Unsupported(_) => Ok(()),
        }
    }

    /// Finds the input, and names the files that are named after it.
    fn place_files(&mut self) -> Result<(), UsageError> {
        let CommandLine { action, input, units, files, batch, .. } = &mut self.command;
        // DXC's older form is `-P OUTPUT INPUT`.
        if *action == Action::Preprocess && files.preprocessed.is_none() && self.inputs.len() == 2 {
            let after_flag =
                self.after_preprocess.as_ref().and_then(|next| self.inputs.iter().position(|it| it == next));
            files.preprocessed = after_flag.map(|index| self.inputs.remove(index));
        }
        if *action == Action::Link {
            let names = self.inputs.iter().flat_map(|input| input.split(';')).filter(|name| !name.is_empty());
            *units = names.map(str::to_owned).collect();
            self.inputs = units.first().cloned().into_iter().collect();
        }
        if let [first, second, ..] = &self.inputs[..] {
            return Err(UsageError::SecondInput { first: first.clone(), second: second.clone() });
        }
        *input = self.inputs.pop();
        let beside = |extension| match input.as_deref()? {
            "-" => Some("-".to_owned()),
            input => Some(Path::new(input).with_extension(extension).to_string_lossy().into_owned()),
        };
        if *action == Action::Preprocess {
            files.preprocessed = files.preprocessed.take().or_else(|| beside("i"));
        }
        if batch.file.is_none() && *batch != BatchRequest::default() {
            return Err(UsageError::Conflict(
                "--out-dir, --out-ext, --targets, --shader-model, --blobs and --jobs need --batch",
            ));
        }
        if self.default_dependency_file {
            files.dependencies = files.dependencies.take().or_else(|| beside("d"));
        }
        Ok(())
    }

    fn finish(mut self) -> Result<CommandLine, UsageError> {
        if self.command.action.is_question() {
            return Ok(self.command);
        }
        self.place_files()?;
        let Self { mut command, profile, version, given, arguments, .. } = self;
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
        match profile {
            None if matches!(command.action, Action::Compile | Action::Link) && command.batch.file.is_none() => {
                return Err(UsageError::MissingProfile);
            }
            None if command.action == Action::EmitModule => options.profile.stage = Stage::Library,
            None => {}
            Some(values::Product::Shader(profile)) => options.profile = profile,
            Some(values::Product::RootSignature(version)) => {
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
        options.legacy_unrolling = source.version == LanguageVersion::V2016;
        // Without a profile, the default one would be blamed for what needs a newer shader model.
        if profile.is_none() {
            options.profile.model = ShaderModel::NEWEST;
        }
        if options.describes_sources() {
            options.debug.arguments = arguments;
        }
        command.settings.check()?;
        Ok(command)
    }
}
