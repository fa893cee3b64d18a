//! The effect of `#pragma dxc diagnostic` on the warnings that follow it.

use super::SourceMap;
use crate::{Diagnostic, Diagnostics, Severity, Span};

#[derive(Debug)]
pub(crate) enum WarningPragma {
    Push,
    Pop,
    /// A flag without its `-W`, and what its warnings become. `None` hides them.
    Set(String, Option<Severity>),
}

impl SourceMap {
    pub(crate) fn add_warning_pragma(&mut self, span: Span, pragma: WarningPragma) {
        self.warning_pragmas.push((span, pragma));
    }

    /// Drops the warnings that the source has turned off, and promotes those that it has made errors.
    pub fn apply_warning_pragmas(&self, diagnostics: &mut Diagnostics) {
        for diagnostic in diagnostics.split_off(0) {
            if let Some(severity) = self.severity(&diagnostic) {
                diagnostics.push(Diagnostic { severity, ..diagnostic });
            }
        }
    }

    fn severity(&self, diagnostic: &Diagnostic) -> Option<Severity> {
        let mut severity = Some(diagnostic.severity);
        let Some(flag) = diagnostic.flag else { return severity };
        let place = self.include_chain(diagnostic.span);
        let mut saved = Vec::new();
        for (_, pragma) in self.warning_pragmas.iter().take_while(|(span, _)| self.include_chain(*span) <= place) {
            match pragma {
                WarningPragma::Push => saved.push(severity),
                WarningPragma::Pop => severity = saved.pop().unwrap_or(severity),
                WarningPragma::Set(name, level) if name == flag || name == "everything" => severity = *level,
                WarningPragma::Set(..) => {}
            }
        }
        severity
    }
}
