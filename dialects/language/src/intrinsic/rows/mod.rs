//! The rows, by topic, and the enum that is gathered from them.

/// Declares a topic's rows, as `/// Documentation.` and `Variant = row;`.
macro_rules! rows {
    ($($(#[doc = $doc:literal])+ $variant:ident = $row:expr;)*) => {
        $(
            #[allow(non_upper_case_globals)]
            pub(super) const $variant: Row = Row { doc: concat!($($doc),+).trim_ascii(), ..$row };
        )*

        macro_rules! variants {
            ($topic:ident $remaining:tt $gathered:tt) => { gather! { $remaining $gathered $topic [$($variant)*] } };
        }
        pub(super) use variants;
    };
}

/// Asks each topic in turn for its variants, then declares the enum.
macro_rules! gather {
    ($remaining:tt [$($gathered:tt)*] $topic:ident [$($variant:ident)*]) => {
        gather! { $remaining [$($gathered)* $($topic $variant)*] }
    };
    ([$topic:ident $($remaining:ident)*] $gathered:tt) => { $topic::variants! { $topic [$($remaining)*] $gathered } };
    ([] [$($topic:ident $variant:ident)*]) => {
        /// An operator or intrinsic function: a row of the table. `docs/intrinsics.md` describes each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        #[repr(u16)]
        pub enum Intrinsic { $($variant),* }

        static ROWS: [Row; Intrinsic::COUNT] = [$($topic::$variant),*];

        impl Intrinsic {
            /// Every row, so that `ALL[intrinsic as usize] == intrinsic`.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// All that is known of it.
            pub const fn row(self) -> &'static Row {
                &ROWS[self as usize]
            }
        }
    };
}

mod bits;
mod geometry;
mod maths;
mod memory;
mod operators;
mod pixel;
mod vocabulary;
mod wave;

use super::Row;

gather! { [operators maths geometry bits memory wave pixel] [] }
