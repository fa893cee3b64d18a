//! What all handles have in common.

use crate::{Context, ffi::Raw};
use smallvec::SmallVec;

/// Declares a handle: a non-null pointer to an MLIR object, and the context that keeps it alive.
macro_rules! handle {
    ($(#[$meta:meta])* $name:ident($raw:ident), $print:ident) => {
        $(#[$meta])*
        #[derive(Clone, Copy)]
        pub struct $name<'c> {
            pointer: std::ptr::NonNull<std::ffi::c_void>,
            context: &'c $crate::Context,
        }

        impl<'c> $name<'c> {
            #[inline]
            pub(crate) fn wrap_optional(context: &'c $crate::Context, raw: mlir_sys::$raw) -> Option<Self> {
                std::ptr::NonNull::new(raw.ptr as *mut std::ffi::c_void).map(|pointer| Self { pointer, context })
            }

            #[inline]
            #[track_caller]
            pub(crate) fn wrap(context: &'c $crate::Context, raw: mlir_sys::$raw) -> Self {
                Self::wrap_optional(context, raw).expect(concat!("a null ", stringify!($name)))
            }

            #[inline]
            pub(crate) fn raw(self) -> mlir_sys::$raw {
                mlir_sys::$raw { ptr: self.pointer.as_ptr() }
            }

            /// The context, which makes types and attributes.
            #[inline]
            pub fn context(self) -> &'c $crate::Context {
                self.context
            }
        }

        impl PartialEq for $name<'_> {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                self.pointer == other.pointer
            }
        }

        impl Eq for $name<'_> {}

        impl std::hash::Hash for $name<'_> {
            #[inline]
            fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
                hasher.write_usize(self.pointer.addr().get());
            }
        }

        impl std::fmt::Display for $name<'_> {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let bytes = $crate::ffi::written(|append, sink| unsafe { mlir_sys::$print(self.raw(), append, sink) });
                formatter.write_str(&String::from_utf8_lossy(&bytes))
            }
        }

        impl std::fmt::Debug for $name<'_> {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, formatter)
            }
        }
    };
}
pub(crate) use handle;

/// The items for each index of a range. Collecting them would reserve room and check it for every one.
#[inline(always)]
pub(crate) fn gather<T: Copy, const INLINE: usize>(
    indices: std::ops::Range<usize>,
    mut item: impl FnMut(usize) -> T,
) -> SmallVec<[T; INLINE]>
where
    [T; INLINE]: smallvec::Array<Item = T>,
{
    if indices.len() > INLINE {
        return SmallVec::from_vec(indices.map(item).collect());
    }
    let mut items = std::mem::MaybeUninit::<[T; INLINE]>::uninit();
    for place in 0..indices.len() {
        unsafe { items.as_mut_ptr().cast::<T>().add(place).write(item(indices.start + place)) }
    }
    unsafe { SmallVec::from_buf_and_len_unchecked(items, indices.len()) }
}

/// Something that MLIR keeps arrays of.
pub trait Item<'c> {
    type Stored: Copy + 'static;
    fn load(context: &'c Context, stored: Self::Stored) -> Self;
}

/// An immutable array in the context: a struct's members, a type's parameters or the items of a list attribute.
pub struct List<'c, T: Item<'c>> {
    context: &'c Context,
    items: &'c [T::Stored],
}

impl<'c, T: Item<'c>> Clone for List<'c, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'c, T: Item<'c>> Copy for List<'c, T> {}

impl<'c, T: Item<'c>> List<'c, T> {
    /// # Safety
    /// `items` must be an array of `count` items that belongs to the context.
    pub(crate) unsafe fn new(context: &'c Context, items: Raw, count: usize) -> Self {
        Self { context, items: unsafe { crate::ffi::slice(items, count) } }
    }

    /// How many items there are.
    pub fn len(self) -> usize {
        self.items.len()
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self.items.is_empty()
    }

    /// The item at `index`, if there is one.
    pub fn get(self, index: usize) -> Option<T> {
        self.items.get(index).map(|&item| T::load(self.context, item))
    }

    /// The items in order.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = T> + ExactSizeIterator + Clone + use<'c, T> {
        self.items.iter().map(move |&item| T::load(self.context, item))
    }
}
