//! An operation's inherent attributes, reached through typed keys.
//!
//! ```
//! use hlsl_ir::property::{Key, Number, Property};
//!
//! const INDEX: Key<Number> = Key::new("index");
//! const PROPERTIES: &[Property] = &[INDEX.required()];
//! // Then `op.get(INDEX)` is a `u32`, and `op.set(INDEX, 2)` sets it.
//! ```

use crate::{Attribute, Context, Type, ffi};
use hlsl_language::Keyword;
use mlir_sys::MlirAttribute;
use std::marker::PhantomData;

/// How a property is stored and written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum PropertyKind {
    Flag,
    Number,
    Word,
    Text,
    Definition,
    Reference,
    Numbers,
    Literal,
    Type,
    Any,
}

/// A property as a row declares it.
#[derive(Clone, Copy, Debug)]
pub struct Property {
    pub name: &'static str,
    pub kind: PropertyKind,
    /// The values of a [`Word`].
    pub words: &'static [&'static str],
    pub required: bool,
}

/// The name and kind of a property. Many rows may share one key.
pub struct Key<K>(pub(crate) &'static str, PhantomData<K>);

impl<K> Clone for Key<K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K> Copy for Key<K> {}

impl<K: Kind> Key<K> {
    /// The key of the property that the text calls `name`.
    pub const fn new(name: &'static str) -> Self {
        Self(name, PhantomData)
    }

    /// The property, for a row whose operations must set it.
    pub const fn required(self) -> Property {
        Property { name: self.0, kind: K::KIND, words: K::WORDS, required: true }
    }

    /// The property, for a row whose operations may set it.
    pub const fn optional(self) -> Property {
        Property { required: false, ..self.required() }
    }
}

/// The name that a declaration defines.
pub const NAME: Key<Definition> = Key::new("sym_name");

/// The type that a declaration has.
pub const TYPE: Key<OfType> = Key::new("type");

mod sealed {
    /// The 64 bits in which a property is stored: the value itself, or an attribute.
    pub struct Slot(pub u64);
}
pub(crate) use sealed::Slot;

/// A kind of property, and its Rust type.
pub trait Kind {
    type Value<'c>;
    const KIND: PropertyKind;
    const WORDS: &'static [&'static str] = &[];

    #[doc(hidden)]
    fn store(context: &Context, value: Self::Value<'_>) -> Option<Slot>;
    #[doc(hidden)]
    fn load(context: &Context, slot: Slot) -> Self::Value<'_>;
}

fn slot_of(attribute: Attribute<'_>) -> Option<Slot> {
    Some(Slot(attribute.raw().ptr as u64))
}

pub(crate) fn attribute_in(context: &Context, slot: Slot) -> Attribute<'_> {
    Attribute::wrap(context, MlirAttribute { ptr: slot.0 as ffi::Raw })
}

macro_rules! kinds {
    ($($(#[$meta:meta])* $name:ident: $kind:ident, $value:ty, $store:expr, $load:expr;)*) => {$(
        $(#[$meta])*
        pub enum $name {}

        impl Kind for $name {
            type Value<'c> = $value;
            const KIND: PropertyKind = PropertyKind::$kind;

            #[inline]
            fn store(context: &Context, value: Self::Value<'_>) -> Option<Slot> {
                let store: fn(&Context, Self::Value<'_>) -> Option<Slot> = $store;
                store(context, value)
            }

            #[inline]
            fn load(context: &Context, slot: Slot) -> Self::Value<'_> {
                let load: fn(&Context, Slot) -> Self::Value<'_> = $load;
                load(context, slot)
            }
        }
    )*};
}

fn store_text(context: &Context, text: &str) -> Option<Slot> {
    slot_of(context.text(text))
}

fn load_text(context: &Context, slot: Slot) -> &str {
    unsafe { ffi::text(mlir_sys::mlirStringAttrGetValue(attribute_in(context, slot).raw())) }
}

fn store_numbers(context: &Context, numbers: &[u64]) -> Option<Slot> {
    let raw = unsafe { mlir_sys::mlirDenseI64ArrayGet(context.raw, numbers.len() as isize, numbers.as_ptr().cast()) };
    slot_of(Attribute::wrap(context, raw))
}

fn load_numbers(context: &Context, slot: Slot) -> &[u64] {
    let mut count = 0;
    unsafe { ffi::slice(ffi::hlslNumbersData(attribute_in(context, slot).raw(), &mut count), count) }
}

kinds! {
    /// Present or absent: `name`. Read it with [`Op::has`](crate::Op::has).
    Flag: Flag, bool, |_, set| set.then_some(Slot(0)), |_, _| true;
    /// `name(3)`.
    Number: Number, u32, |_, number| Some(Slot(number.into())), |_, slot| slot.0 as u32;
    /// `name("text")`.
    Text: Text, &'c str, store_text, load_text;
    /// The symbol that a declaration defines: always [`NAME`].
    Definition: Definition, &'c str, store_text, load_text;
    /// A symbol of the module: `name(@symbol)`.
    Reference: Reference, &'c str, store_text, load_text;
    /// `name(1, 2, 3)`.
    Numbers: Numbers, &'c [u64], store_numbers, load_numbers;
    /// The bits of each scalar in a constant, in order and zero-extended. They are written as values of the type of
    /// the result, or of [`TYPE`].
    Literal: Literal, &'c [u64], store_numbers, load_numbers;
    /// `name(f32)`.
    OfType: Type, Type<'c>, |_, ty| slot_of(ty.into()), |context, slot| {
        attribute_in(context, slot).as_type().expect("the slot holds a type")
    };
    /// Any attribute: `name([1, "two"])`.
    Any: Any, Attribute<'c>, |_, attribute| slot_of(attribute), attribute_in;
}

/// A value of a keyword enum: `name(word)`.
pub struct Word<W>(PhantomData<W>);

impl<W: Keyword> Kind for Word<W> {
    type Value<'c> = W;
    const KIND: PropertyKind = PropertyKind::Word;
    const WORDS: &'static [&'static str] = W::WORDS;

    fn store(_: &Context, value: W) -> Option<Slot> {
        Some(Slot(value.index() as u64))
    }

    fn load(_: &Context, slot: Slot) -> W {
        W::ALL[slot.0 as usize]
    }
}
