//! Interfaces as traits, and their tables of functions.

use super::{Bool, Entry, Face, Guid, Raw, Result, Status};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The table of an interface: that of its base, then its own functions.
#[repr(C)]
pub struct Slots<Base, const N: usize>(pub Base, pub [*const (); N]);

/// Implemented for `dyn I`, where `I` is the trait of an interface.
pub trait Interface {
    type Slots;

    /// Whether this is the identifier of the interface or of a base.
    fn is(id: &Guid) -> bool;
}

/// The functions of an interface for one class `T`.
pub trait Table<T>: Interface {
    const SLOTS: Self::Slots;
    const ENTRY: Entry<T>;
}

/// The base of interfaces that have no `IUnknown`, whose objects are [members](super::Member) of another.
pub trait NoBase {}

impl<T> NoBase for T {}

impl Interface for dyn NoBase {
    type Slots = ();

    fn is(_: &Guid) -> bool {
        false
    }
}

impl<T> Table<T> for dyn NoBase {
    const SLOTS: () = ();
    const ENTRY: Entry<T> = Entry::new(&(), Self::is);
}

/// Its three methods are the same for every class.
pub trait IUnknown {}

impl<T> IUnknown for T {}

impl Interface for dyn IUnknown {
    type Slots = [*const (); 3];

    fn is(id: &Guid) -> bool {
        *id == Guid::new(0x00000000_0000_0000_c000_000000000046)
    }
}

impl<T> Table<T> for dyn IUnknown {
    const SLOTS: Self::Slots = [Face::query as *const (), Face::add_reference as *const (), Face::release as *const ()];
    const ENTRY: Entry<T> = Entry::new(&<Self as Table<T>>::SLOTS, Self::is);
}

/// What a method can return.
pub trait Answer {
    /// The form in which the host gets it.
    type Raw;
    /// What the host gets if the method panics.
    const FAILED: Self::Raw;

    fn raw(self) -> Self::Raw;
}

impl Answer for Result {
    type Raw = Status;
    const FAILED: Status = Status::UNEXPECTED;

    fn raw(self) -> Status {
        self.err().unwrap_or(Status::OK)
    }
}

impl Answer for bool {
    type Raw = Bool;
    const FAILED: Bool = Bool::FALSE;

    fn raw(self) -> Bool {
        self.into()
    }
}

macro_rules! plain_answers {
    ($($ty:ty = $failed:expr),*) => {$(
        impl Answer for $ty {
            type Raw = Self;
            const FAILED: Self = $failed;

            fn raw(self) -> Self {
                self
            }
        }
    )*};
}

plain_answers!(u32 = 0, u64 = 0, usize = 0, Raw = Raw::NULL);

/// Runs a method. No panic reaches the host.
pub fn answer<A: Answer>(method: impl FnOnce() -> A) -> A::Raw {
    catch_unwind(AssertUnwindSafe(method)).map_or(A::FAILED, A::raw)
}

/// Declares interfaces. The methods stand in the order of the C++ declaration, and their trait takes `&self`.
///
/// ```text
/// interface! {
///     IDxcBlobEncoding: IDxcBlob = 0x7241d424_2646_4191_97c0_98e96e42fc68 {
///         fn get_encoding(known: Out<Bool>, code_page: Out<u32>) -> Result;
///     }
/// }
/// ```
macro_rules! interface {
    ($(
        $(#[$attribute:meta])*
        $name:ident: $base:ident $(= $id:literal)? {
            $(fn $method:ident($($argument:ident: $ty:ty),* $(,)?) -> $answer:ty;)*
        }
    )*) => {$(
        $(#[$attribute])*
        #[allow(clippy::too_many_arguments)] // The signatures are DXC's.
        pub trait $name: $base {
            $(fn $method(&self, $($argument: $ty),*) -> $answer;)*
        }

        impl $crate::com::Interface for dyn $name {
            type Slots = $crate::com::Slots<
                <dyn $base as $crate::com::Interface>::Slots,
                { <[&str]>::len(&[$(stringify!($method)),*]) },
            >;

            fn is(id: &$crate::com::Guid) -> bool {
                $(*id == $crate::com::Guid::new($id) ||)? <dyn $base as $crate::com::Interface>::is(id)
            }
        }

        impl<T: $name> $crate::com::Table<T> for dyn $name {
            const SLOTS: Self::Slots = $crate::com::Slots(<dyn $base as $crate::com::Table<T>>::SLOTS, [$({
                extern "system" fn call<T: $name>(
                    face: &$crate::com::Face,
                    $($argument: $ty),*
                ) -> <$answer as $crate::com::Answer>::Raw {
                    // SAFETY: an `Entry<T>` only ever becomes the table of a face whose value is a `T`.
                    $crate::com::answer(|| <T as $name>::$method(unsafe { face.value() }, $($argument),*))
                }
                call::<T> as *const ()
            }),*]);
            const ENTRY: $crate::com::Entry<T> =
                $crate::com::Entry::new(&<Self as $crate::com::Table<T>>::SLOTS, <Self as $crate::com::Interface>::is);
        }
    )*};
}

/// `object!(value => IFirst, ISecond)` gives a value to a new object with those interfaces and their bases, and returns
/// a [`Com`](super::Com) to the first.
macro_rules! object {
    ($value:expr => $($interface:ident),+) => {
        $crate::com::Com::new($value, &[$(<dyn $interface as $crate::com::Table<_>>::ENTRY),+])
    };
}

pub(crate) use {interface, object};
