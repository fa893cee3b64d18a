//! Stores the keywords of the language as their words.

use hlsl_language::Keyword;
use serde::{Deserialize, Deserializer, Serializer};

pub(crate) fn serialize<T: Keyword, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(value.word())
}

pub(crate) fn deserialize<'de, T: Keyword, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    let word = String::deserialize(deserializer)?;
    T::from_word(&word).ok_or_else(|| serde::de::Error::custom(format!("unknown value '{word}'")))
}

/// For a field that is left out if it is `None`.
pub(crate) mod optional {
    use super::*;

    pub(crate) fn serialize<T: Keyword, S: Serializer>(value: &Option<T>, serializer: S) -> Result<S::Ok, S::Error> {
        serde::Serialize::serialize(&value.map(Keyword::word), serializer)
    }

    pub(crate) fn deserialize<'de, T: Keyword, D: Deserializer<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
        super::deserialize(deserializer).map(Some)
    }
}
