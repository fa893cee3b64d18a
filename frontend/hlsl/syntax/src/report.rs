//! A diagnostic that needs no source map any more, and its forms as text.

use crate::Severity;
use hlsl_language::keywords;
use serde::{Deserialize, Serialize};
use serde_json::json;

/// How many bytes of a long line are shown on either side of the caret.
const CONTEXT: usize = 200;

keywords! {
    /// What `-fdiagnostics-format` names.
    #[derive(Default)]
    pub enum DiagnosticFormat {
        /// `file:line:column: error: message`.
        #[default]
        Clang = "clang",
        /// `file(line,column): error: message`.
        Msvc = "msvc",
        /// `file +line:column: error: message`.
        Vi = "vi",
        /// One object on one line.
        Json = "json",
    }
}

/// How diagnostics are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DiagnosticStyle {
    pub format: DiagnosticFormat,
    /// Whether to use a terminal's colours. Unless a flag has decided, a program may; otherwise there are none.
    pub color: Option<bool>,
    /// `-fno-diagnostics-show-option`.
    pub hides_flags: bool,
}

/// A diagnostic with its places resolved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    pub severity: Severity,
    pub flag: Option<String>,
    pub message: Remark,
    /// The `#include`s that lead to the message's file, outermost first.
    pub included_from: Vec<Place>,
    pub notes: Vec<Remark>,
}

/// The message of a [`Report`], or one of its notes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remark {
    pub place: Option<Place>,
    pub text: String,
}

/// A file, line and column, counted from 1, with the text around it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub line: u32,
    pub column: u32,
    /// What is shown of the line before the column, and from it on.
    excerpt: Option<[String; 2]>,
}

impl Place {
    /// `source` is the text of the line, where that is known.
    pub fn new(file: &str, line: u32, column: u32, source: Option<&str>) -> Self {
        let excerpt = source.map(|source| {
            let (before, after) = source.split_at(source.floor_char_boundary(column.saturating_sub(1) as usize));
            let before = &before[before.floor_char_boundary(before.len().saturating_sub(CONTEXT))..];
            [before, &after[..after.floor_char_boundary(CONTEXT)]].map(printable)
        });
        Self { file: file.to_owned(), line, column, excerpt }
    }
}

/// Keeps a source file from sending commands to the terminal.
fn printable(text: &str) -> String {
    text.replace(|character: char| character.is_control() && !"\t\n".contains(character), "\u{fffd}")
}

/// ANSI's codes for the colours that Clang uses.
const BOLD: &str = "1";
const RED: &str = "1;31";
const GREEN: &str = "1;32";
const MAGENTA: &str = "1;35";
const CYAN: &str = "1;36";

impl DiagnosticStyle {
    fn paint(self, color: &str, text: &str) -> String {
        if self.color == Some(true) { format!("\x1b[{color}m{text}\x1b[0m") } else { text.to_owned() }
    }

    fn heading(self, Place { file, line, column, .. }: &Place) -> String {
        match self.format {
            DiagnosticFormat::Msvc => format!("{file}({line},{column}):"),
            DiagnosticFormat::Vi => format!("{file} +{line}:{column}:"),
            _ => format!("{file}:{line}:{column}:"),
        }
    }

    fn remark(self, place: Option<&Place>, (label, color): (&str, &str), text: &str) -> String {
        let heading = place.map(|place| self.paint(BOLD, &printable(&self.heading(place))) + " ").unwrap_or_default();
        let line = format!("{heading}{} {}", self.paint(color, label), self.paint(BOLD, &printable(text)));
        let Some([before, after]) = place.and_then(|place| place.excerpt.as_ref()) else { return line };
        let indent: String = before.chars().map(|character| if character == '\t' { '\t' } else { ' ' }).collect();
        format!("{line}\n{before}{after}\n{indent}{}", self.paint(GREEN, "^"))
    }
}

impl Report {
    /// The message with its source line and a caret, then the notes. No line break ends it.
    pub fn render(&self, style: DiagnosticStyle) -> String {
        if style.format == DiagnosticFormat::Json {
            return self.to_json();
        }
        let (label, promotion) = match self.severity {
            Severity::Error => (("error:", RED), "-Werror,"),
            Severity::Warning => (("warning:", MAGENTA), ""),
        };
        let flag = self.flag.as_ref().filter(|_| !style.hides_flags).map(|flag| format!(" [{promotion}-W{flag}]"));
        let text = self.message.text.clone() + &flag.unwrap_or_default();
        let include = |place: &Place| format!("In file included from {}:{}:", printable(&place.file), place.line);
        let mut lines: Vec<_> = self.included_from.iter().map(include).collect();
        lines.push(style.remark(self.message.place.as_ref(), label, &text));
        lines.extend(self.notes.iter().map(|note| style.remark(note.place.as_ref(), ("note:", CYAN), &note.text)));
        lines.join("\n")
    }

    fn to_json(&self) -> String {
        let location = |place: &Place| json!({ "file": place.file, "line": place.line, "column": place.column });
        let remark =
            |remark: &Remark| json!({ "message": remark.text, "location": remark.place.as_ref().map(location) });
        let mut object = remark(&self.message);
        object["severity"] = json!(if self.severity == Severity::Error { "error" } else { "warning" });
        object["flag"] = json!(self.flag);
        object["included_from"] = self.included_from.iter().map(location).collect();
        object["notes"] = self.notes.iter().map(remark).collect();
        object.to_string()
    }
}
