//! DXC's command line, for a program that takes it. To compile, [`Settings::from_flags`] is enough.

// Its spellings (`/Fo`, `-Dx=1`, `-fvk-t-shift 8 all`) fit no argument library, so the flags are rows of a table.

mod describe;
mod draft;
pub(crate) mod error;
mod flags;
mod request;
mod row;
mod values;

pub use describe::{FlagDescription, Support};
pub use request::{Action, BatchRequest, CacheRequest, Edits, Files, Shell};

use crate::{Settings, UsageError};
use draft::Draft;
use flags::FLAGS;
use hlsl_language::{DebugLevel, Options, Target};
use row::{Flag, Form};
use std::path::Path;

/// The meaning of DXC's arguments.
///
/// ```
/// let command = hlsl_mlir::command_line::CommandLine::parse(["/Tcs_6_6", "-D", "N=4", "-Fo", "a.dxil", "a.hlsl"])?;
/// assert_eq!(command.settings.options.profile.to_string(), "cs_6_6");
/// assert_eq!(command.files.object.as_deref(), Some("a.dxil"));
/// # Ok::<(), hlsl_mlir::UsageError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CommandLine {
    /// How the input is compiled.
    pub settings: Settings,
    /// What is done with it.
    pub action: Action,
    /// The argument that is not a flag. `-` stands for standard input.
    pub input: Option<String>,
    /// With `-link`, all the inputs. One argument may name several, between semicolons.
    pub units: Vec<String>,
    /// Where the results go.
    pub files: Files,
    /// What is changed in the container afterwards.
    pub edits: Edits,
    /// `--batch` and its flags.
    pub batch: BatchRequest,
    /// `--cache` and its size.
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

impl CommandLine {
    /// Reads the arguments after the program's name.
    pub fn parse(arguments: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, UsageError> {
        let arguments: Vec<String> = arguments.into_iter().map(|argument| argument.as_ref().to_owned()).collect();
        let (flags, others) = Self::split(&arguments);
        if let Some(unknown) = others.iter().find(|argument| argument.starts_with('-') && *argument != "-") {
            return Err(UsageError::unknown_flag(unknown.clone()));
        }
        let mut draft = Draft::new(others, &arguments);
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
                    let separate = flag.separate_values(joined);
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
            let separate = flag.separate_values(joined).min(arguments.len());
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

    /// Whether all its flags are in the [`settings`](Self::settings), or else only say how messages look. A program that
    /// heeds no more refuses any other command line, so that no file that is asked for goes unwritten.
    pub fn has_only_settings(&self) -> bool {
        // What is compiled has no private data to strip.
        let no_edits = Edits { strip_private_data: self.edits.strip_private_data, ..Edits::default() };
        (self.action, &self.files, &self.edits) == (Action::Compile, &Files::default(), &no_edits)
            && self.batch == BatchRequest::default()
            && !self.show_includes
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
            let found = find(&argument).map(|(flag, joined)| (flag, flag.separate_values(joined)));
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
