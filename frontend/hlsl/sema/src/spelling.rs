//! What a name that means nothing was likely meant to be.

use crate::checker::{Checked, Checker, Refusal};
use crate::scope::{ScopeId, Space};
use hlsl_language::{Intrinsic, Keyword};
use hlsl_syntax::{ScalarName, Span, ast};

/// Each search reads every name in scope, so a file that is all errors gets suggestions for the first few only.
const MOST_SEARCHES: usize = 50;
const LONGEST_NAME: usize = 100;

/// A name, and where the program declares it.
pub(crate) type Candidate = (String, Span);

/// The names that need no declaration. Those of numeric types are given the shape that `wrong` ends with.
fn builtin_names(wrong: &str, space: Space) -> Vec<String> {
    let shape = wrong.find(|character: char| character.is_ascii_digit()).map_or("", |at| &wrong[at..]);
    let numeric = ScalarName::ALL.iter().flat_map(|scalar| [scalar.to_string(), format!("{scalar}{shape}")]);
    let others: Vec<_> = match space {
        Space::Values => Intrinsic::ALL.iter().map(|intrinsic| intrinsic.row().name.to_owned()).collect(),
        Space::Types => crate::resource::resource_names().collect(),
    };
    numeric.filter(|name| hlsl_syntax::builtin_name(name).is_some()).chain(others).collect()
}

impl<'a> Checker<'a, '_> {
    /// What some scopes declare, with their bases and the namespaces that they use.
    pub(crate) fn candidates_in(&self, scopes: impl Iterator<Item = ScopeId>, space: Space) -> Vec<Candidate> {
        let scopes = scopes.flat_map(|id| std::iter::once(id).chain(self.scope(id).included.iter().copied()));
        scopes.flat_map(|id| self.scope(id).names_in(space)).map(|(name, span)| (name.to_owned(), span)).collect()
    }

    /// Refuses a name without qualifiers.
    pub(crate) fn unknown_name<T>(&mut self, name: ast::Identifier<'a>, space: Space, message: String) -> Checked<T> {
        self.misspelt(name, message, |this| {
            let builtin = builtin_names(name.symbol.as_str(), space).into_iter().map(|name| (name, Span::NONE));
            this.candidates_in(this.enclosing(), space).into_iter().chain(builtin).collect()
        })
    }

    /// Refuses a name, and suggests the nearest candidate if at most a third of its letters differ.
    pub(crate) fn misspelt<T>(
        &mut self,
        name: ast::Identifier<'a>,
        message: String,
        candidates: impl FnOnce(&Self) -> Vec<Candidate>,
    ) -> Checked<T> {
        let wrong = name.symbol.as_str();
        let is_worthwhile = self.spelling_searches < MOST_SEARCHES && wrong.len() <= LONGEST_NAME;
        self.spelling_searches += 1;
        let (lower_case, most) = (wrong.to_lowercase(), wrong.len() / 3);
        let near = (if is_worthwhile { candidates(self) } else { Vec::new() })
            .into_iter()
            .filter(|(other, _)| other != wrong && other.len().abs_diff(wrong.len()) <= most)
            .map(|(other, span)| (strsim::osa_distance(&lower_case, &other.to_lowercase()), other, span))
            .filter(|near| near.0 <= most)
            .min_by_key(|(distance, other, span)| (*distance, *span == Span::NONE, other.clone()));
        let Some((_, other, span)) = near else { return self.error(name.span, message) };
        let diagnostic = self.report(name.span, format!("{message}; did you mean '{other}'?"));
        if span != Span::NONE {
            diagnostic.note(span, format!("'{other}' is declared here"));
        }
        Err(Refusal::Reported)
    }
}
