//! What the programs share: their arguments, messages and exit status.

use crate::{files, response_files};
use hlsl_mlir::command_line::CommandLine;
use hlsl_mlir::host::on_large_stack;
use hlsl_mlir::{Diagnostic, DiagnosticStyle, Extension, Settings, UsageError};
use std::io::{IsTerminal, Write};
use std::process::ExitCode;
use std::sync::OnceLock;

/// What `--version` prints after the program's name.
pub const VERSION: &str = concat!("(hlsl-mlir) ", env!("CARGO_PKG_VERSION"));

/// Set when the command line has been read.
static DIAGNOSTIC_STYLE: OnceLock<DiagnosticStyle> = OnceLock::new();

/// Why a program ends with exit status 1.
#[derive(Debug)]
pub enum Failure {
    /// Printed as `PROGRAM: error: TEXT`.
    Message(String),
    /// The errors have been printed.
    Reported,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self::Message(message.into())
    }

    /// "cannot VERB 'PATH': REASON".
    pub fn of_file(verb: &str, path: impl AsRef<std::path::Path>, error: &std::io::Error) -> Self {
        let (path, reason) = (path.as_ref().display(), error.to_string());
        Self::new(format!("cannot {verb} '{path}': {}", reason.split(" (os error").next().unwrap_or_default()))
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Message(text) => write!(formatter, "error: {text}"),
            Self::Reported => Ok(()),
        }
    }
}

impl From<UsageError> for Failure {
    fn from(error: UsageError) -> Self {
        Self::new(error.to_string())
    }
}

impl From<hlsl_mlir::Error> for Failure {
    fn from(error: hlsl_mlir::Error) -> Self {
        error.diagnostics.iter().for_each(report_diagnostic);
        Self::Reported
    }
}

/// Writes to standard error. If that fails, there is nowhere to say so.
pub fn report(text: impl std::fmt::Display) {
    drop(std::io::stderr().write_all(format!("{text}\n").as_bytes()));
}

/// Writes to standard error, in the style that the command line has asked for.
pub fn report_diagnostic(diagnostic: &Diagnostic) {
    report(render_diagnostic(diagnostic));
}

/// The text that [`report_diagnostic`] writes.
pub fn render_diagnostic(diagnostic: &Diagnostic) -> String {
    let mut style = DIAGNOSTIC_STYLE.get().copied().unwrap_or_default();
    style.color.get_or_insert_with(|| {
        let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        !is_refused && std::io::stderr().is_terminal() && std::env::var_os("TERM").is_some_and(|name| name != "dumb")
    });
    diagnostic.render(style)
}

/// Reads DXC's arguments, and reports the warnings about them.
pub fn read_command_line(program: &str, arguments: &[String]) -> Result<CommandLine, Failure> {
    let mut command = CommandLine::parse(arguments)?;
    if command.has_unplaced_debug_info() {
        command.settings.options.debug.embed = true;
        command
            .warnings
            .push("without -Fd, the debug information goes into the container; -Qembed_debug says so".into());
    }
    DIAGNOSTIC_STYLE.get_or_init(|| command.diagnostics);
    if !command.settings.warnings.silenced {
        command.warnings.iter().for_each(|warning| report(format_args!("{program}: warning: {warning}")));
    }
    Ok(command)
}

/// Reads DXC's arguments for a program that heeds only the settings and `-Fo`, and gives those.
pub fn read_settings(
    program: &str,
    flags: &[String],
    extension: Extension,
) -> Result<(Settings, Option<String>), Failure> {
    let mut command = read_command_line(program, flags)?;
    let object = command.files.object.take();
    if !command.has_only_settings() {
        return Err(Failure::new(
            "of the flags of hlslc, it takes only -Fo and those that decide how a shader is compiled",
        ));
    }
    command.settings.extension = extension;
    Ok((command.settings, object))
}

/// Reads the arguments of a program that has flags of its own beside DXC's, and returns DXC's unread. Gives `None`
/// once it has answered `--help` or `--version`.
pub fn parse_own_arguments<Own: clap::Parser>(
    program: &str,
    arguments: &[String],
) -> Result<Option<(Own, Vec<String>)>, Failure> {
    let (flags, mut others) = CommandLine::split(arguments);
    others.extend(flags.iter().filter(|flag| ["-h", "--help", "--version"].contains(&flag.as_str())).cloned());
    // clap would read `-sprv` as four short flags, and name only the first.
    let is_misspelt =
        |argument: &&String| argument.len() > 2 && argument.starts_with('-') && !argument.starts_with("--");
    let misspelt = others.iter().find(is_misspelt).cloned();
    match Own::try_parse_from(std::iter::once(program.to_owned()).chain(others)) {
        Ok(own) => Ok(Some((own, flags))),
        Err(answer) if !answer.use_stderr() => {
            files::write(files::STANDARD_STREAM, answer.to_string().as_bytes()).map(|()| None)
        }
        Err(error) => Err(match misspelt.filter(|_| error.kind() == clap::error::ErrorKind::UnknownArgument) {
            Some(flag) => UsageError::unknown_flag(flag).into(),
            None => Failure::new(error.to_string().trim_start_matches("error: ").trim_end()),
        }),
    }
}

/// The `main` of a program, whose body gets the arguments after the program's name.
pub fn main(program: &str, body: impl FnOnce(Vec<String>) -> Result<(), Failure>) -> ExitCode {
    let arguments = std::env::args_os().skip(1).map(|argument| {
        argument.into_string().map_err(|text| Failure::new(format!("the argument '{}' is not Unicode", text.display())))
    });
    let arguments = arguments.collect::<Result<_, _>>().and_then(response_files::expand);
    match arguments.and_then(|arguments| on_large_stack(|| body(arguments))) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Message(text)) => report(format_args!("{program}: error: {text}")),
        Err(Failure::Reported) => {}
    }
    ExitCode::FAILURE
}
