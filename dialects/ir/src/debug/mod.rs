//! What a module keeps for a debugger, which is the same in every dialect.
//!
//! - The text of each source file is an attribute of the module.
//! - Each location has its [`Scope`]: a function of the source, or a block inside one.
//! - A [`Record`] says what a variable of the source holds from there on.
//!
//! None of it may change the code. So a record's operand does not count as a use, erasing a value makes its records
//! say that it is lost, and whatever counts or matches the operations of a block must pass over records.

mod record;
mod scope;

pub use record::{ARGUMENT, Holding, RECORD, Record, STATIC, VARIABLE, parts_within};
pub use scope::{Frame, Scope, Subprogram};

use crate::{Attribute, Module};

const SOURCES: &str = "hlsl.sources";

impl<'c> Module<'c> {
    /// Records the name and the text of each source file. The main file is the first.
    pub fn set_sources<'s>(self, files: impl IntoIterator<Item = (&'s str, &'s str)>) {
        let context = self.context();
        let file = |(name, text)| context.list([context.text(name), context.text(text)]);
        self.set_attribute(SOURCES, context.list(files.into_iter().map(file)));
    }

    /// What [`Self::set_sources`] recorded.
    pub fn sources(self) -> Vec<(&'c str, &'c str)> {
        let file = |file: Attribute<'c>| {
            let pair = file.as_list()?;
            pair.get(0)?.as_text().zip(pair.get(1)?.as_text())
        };
        let files = self.attribute(SOURCES).and_then(Attribute::as_list);
        files.into_iter().flat_map(|files| files.iter()).filter_map(file).collect()
    }
}
