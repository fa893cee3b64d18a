//! The effect of `#pragma dxc diagnostic` on the warnings that follow it.

use super::SourceMap;
use crate::warning::{self, Level};
use crate::{Diagnostic, Span};

#[derive(Debug)]
pub(crate) enum WarningPragma {
    Push,
    Pop,
    /// A flag without its `-W`, and what its warnings become.
    Set(String, Level),
}

impl SourceMap {
    pub(crate) fn add_warning_pragma(&mut self, span: Span, pragma: WarningPragma) {
        self.warning_pragmas.push((self.include_chain(span), pragma));
    }

    /// What the pragmas before a warning make of it, if any names it.
    pub fn pragma_level(&self, diagnostic: &Diagnostic) -> Option<Level> {
        let (flag, place) = (diagnostic.flag?, self.include_chain(diagnostic.span));
        let (mut level, mut saved) = (None, Vec::new());
        for (_, pragma) in self.warning_pragmas.iter().take_while(|(own, _)| *own <= place) {
            match pragma {
                WarningPragma::Push => saved.push(level),
                WarningPragma::Pop => level = saved.pop().unwrap_or(level),
                WarningPragma::Set(name, new) if warning::controls(name, flag) => level = Some(*new),
                WarningPragma::Set(..) => {}
            }
        }
        level
    }
}
