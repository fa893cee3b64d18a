//! Symbols that are not taken.

use rustc_hash::FxHashSet;

#[derive(Default)]
pub(crate) struct Names(FxHashSet<String>);

impl Names {
    pub fn unique(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        for number in 1.. {
            if self.0.insert(name.clone()) {
                break;
            }
            name = format!("{wanted}.{number}");
        }
        name
    }
}

impl<'n> FromIterator<&'n str> for Names {
    fn from_iter<I: IntoIterator<Item = &'n str>>(taken: I) -> Self {
        Self(taken.into_iter().map(str::to_owned).collect())
    }
}
