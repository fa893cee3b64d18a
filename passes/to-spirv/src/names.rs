//! Symbols that are not taken.

use rustc_hash::FxHashMap;

/// Each name that is taken, and the last number that has been tried after it.
#[derive(Default)]
pub(crate) struct Names(FxHashMap<String, u32>);

impl Names {
    pub fn unique(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.0.contains_key(&name) {
            let number = self.0.entry(wanted.to_owned()).or_default();
            *number += 1;
            name = format!("{wanted}.{number}");
        }
        self.0.insert(name.clone(), 0);
        name
    }
}

impl<'n> FromIterator<&'n str> for Names {
    fn from_iter<I: IntoIterator<Item = &'n str>>(taken: I) -> Self {
        Self(taken.into_iter().map(|name| (name.to_owned(), 0)).collect())
    }
}
