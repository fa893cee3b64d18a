//! Enums whose values are spelt as words, in dialect text and on command lines.

/// An enum with one word for each value.
pub trait Keyword: Copy + 'static {
    /// Every value, in the order of declaration.
    const ALL: &'static [Self];
    /// The word of each value in [`Self::ALL`].
    const WORDS: &'static [&'static str];

    /// The place of this value in [`Self::ALL`].
    fn index(self) -> usize;

    fn word(self) -> &'static str {
        Self::WORDS[self.index()]
    }

    fn from_word(word: &str) -> Option<Self> {
        Self::WORDS.iter().position(|&candidate| candidate == word).map(|index| Self::ALL[index])
    }
}

/// Declares an enum that implements [`Keyword`] and `Display`.
#[macro_export]
macro_rules! keywords {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident { $($(#[$value_meta:meta])* $value:ident = $word:literal),* $(,)? }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $(#[$meta])*
        $visibility enum $name { $($(#[$value_meta])* $value),* }

        impl $crate::Keyword for $name {
            const ALL: &'static [Self] = &[$(Self::$value),*];
            const WORDS: &'static [&'static str] = &[$($word),*];

            fn index(self) -> usize {
                self as usize
            }
        }

        impl ::std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                formatter.write_str($crate::Keyword::word(*self))
            }
        }
    };
}

/// Stores types as the text that they display as and parse from.
macro_rules! serialize_as_text {
    ($($name:ty: $parse:expr),* $(,)?) => {$(
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = String::deserialize(deserializer)?;
                $parse(&text).ok_or_else(|| serde::de::Error::custom(format!("unknown value '{text}'")))
            }
        }
    )*};
}
pub(crate) use serialize_as_text;
