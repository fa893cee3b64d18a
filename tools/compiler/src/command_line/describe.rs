//! The table of flags as data, for help, completions and the manual.

use super::CommandLine;
use super::flags::FLAGS;
use super::row::{Effect, Note};

/// One flag.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FlagDescription {
    /// The title of its part of the help.
    pub group: &'static str,
    /// Its spellings, each without the first dash.
    pub names: &'static [&'static str],
    /// The first of them with its values, such as `-T PROFILE`.
    pub usage: String,
    /// What it does. Empty if it does nothing or is refused.
    pub help: &'static str,
    /// How it compares with DXC's flag.
    pub support: Support,
    /// How it differs from DXC's flag, or else empty.
    pub note: &'static str,
}

/// How a flag compares with DXC's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Support {
    /// It does what DXC's does.
    Same,
    /// It works, but as the [note](FlagDescription::note) says.
    Differs,
    /// DXC has no such flag.
    New,
    /// It is accepted, and changes nothing.
    NoEffect,
    /// It is refused.
    Absent,
}

impl CommandLine {
    /// Every flag that is known, in the order of the help.
    pub fn flags() -> impl Iterator<Item = FlagDescription> {
        let mut group = "";
        FLAGS.iter().filter_map(move |flag| {
            let (help, support) = match (&flag.effect, flag.note) {
                (Effect::Heading(title), _) => {
                    group = title;
                    return None;
                }
                (&Effect::Set { help, .. }, Note::None) => (help, Support::Same),
                (&Effect::Set { help, .. }, Note::Differs(_)) => (help, Support::Differs),
                (&Effect::Set { help, .. }, Note::New) => (help, Support::New),
                (Effect::None, _) => ("", Support::NoEffect),
                (Effect::Unsupported(_), _) => ("", Support::Absent),
            };
            let note = if let Note::Differs(note) = flag.note { note } else { "" };
            Some(FlagDescription { group, names: flag.names, usage: flag.usage(), help, support, note })
        })
    }
}
