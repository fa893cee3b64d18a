//! What can be wrong with a command line.

use super::flags::FLAGS;
use hlsl_language::{Profile, ShaderModel};

/// A mistake in DXC's arguments, or a request for something that is not supported. It displays as advice to the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum UsageError {
    #[error("unknown flag '{flag}'{}", .nearest.map(|name| format!("; did you mean '-{name}'?")).unwrap_or_default())]
    UnknownFlag { flag: String, nearest: Option<&'static str> },
    #[error("a value is missing: expected '{usage}'")]
    MissingValue { usage: String },
    #[error("invalid value '{value}' for -{flag}: expected {expected}")]
    InvalidValue { flag: &'static str, value: String, expected: String },
    #[error("the flag -{0} is not supported yet")]
    UnsupportedFlag(&'static str),
    #[error("-{0} and -{1} cannot be combined")]
    Opposites(&'static str, &'static str),
    #[error("{0}")]
    Conflict(&'static str),
    #[error("no profile is given; name one with -T, such as '-T cs_6_0'")]
    MissingProfile,
    #[error(
        "the profile {0} is not supported: shader models {oldest} to {newest} are",
        oldest = ShaderModel::OLDEST,
        newest = ShaderModel::NEWEST
    )]
    ShaderModel(Profile),
    #[error("more than one input file: '{first}' and '{second}'")]
    SecondInput { first: String, second: String },
}

impl UsageError {
    /// The error for an argument that looks like a flag and is none, with the flag that may have been meant.
    pub fn unknown_flag(flag: String) -> Self {
        let spelt = flag.trim_start_matches('-').split('=').next().unwrap_or_default().to_lowercase();
        let distance = |name: &str| {
            strsim::damerau_levenshtein(&spelt, &name.trim_start_matches('-').trim_end_matches('=').to_lowercase())
        };
        let nearest = FLAGS.iter().flat_map(|flag| flag.names).copied().min_by_key(|name| distance(name));
        Self::UnknownFlag { nearest: nearest.filter(|name| distance(name) <= spelt.len() / 3), flag }
    }
}
