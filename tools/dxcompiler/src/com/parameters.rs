//! The pointers that methods take.

use super::{Com, Raw, Result, Status};
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

/// `BOOL`.
#[repr(transparent)]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Bool(i32);

impl Bool {
    pub const FALSE: Self = Self(0);
}

impl From<bool> for Bool {
    fn from(value: bool) -> Self {
        Self(value.into())
    }
}

/// Where the host wants a result.
#[repr(transparent)]
pub struct Out<T>(Option<NonNull<T>>);

/// Where the host wants a reference, which it then owns.
pub type OutObject = Out<Option<Com>>;

impl<T> Out<T> {
    pub const UNWANTED: Self = Self(None);

    /// Stores a result that the host must take.
    pub fn set(&self, value: T) -> Result {
        let place = self.0.ok_or(Status::NULL_POINTER)?;
        // SAFETY: the host passes a valid pointer or null.
        unsafe { place.write_unaligned(value) };
        Ok(())
    }

    /// Stores a result unless the host has passed null.
    pub fn offer(&self, value: impl FnOnce() -> T) {
        if let Some(place) = self.0 {
            // SAFETY: as above.
            unsafe { place.write_unaligned(value()) };
        }
    }

    /// Stores a result, or zero if there is none.
    pub fn fill(&self, compute: impl FnOnce() -> Result<T>) -> Result
    where
        T: Default,
    {
        self.set(T::default())?;
        self.set(compute()?)
    }
}

impl OutObject {
    /// Stores a reference, or null if there is none.
    pub fn object(&self, make: impl FnOnce() -> Result<Com>) -> Result {
        self.fill(|| make().map(Some))
    }
}

/// An object that the host lends for one call, or null.
#[repr(transparent)]
pub struct Borrowed(ManuallyDrop<Option<Com>>);

impl Borrowed {
    pub fn optional(&self) -> Option<&Com> {
        self.0.as_ref()
    }

    pub fn get(&self) -> Result<&Com> {
        self.optional().ok_or(Status::INVALID_ARGUMENT)
    }
}

/// The start of an array of the host's.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Array<T>(*const T);

impl<T> Array<T> {
    pub fn raw(self) -> Raw {
        Raw::of(self.0)
    }

    /// # Safety
    ///
    /// `count` is the length that the host gave with the array, which lives for `'a`.
    pub unsafe fn take<'a>(self, count: usize) -> Result<&'a [T]> {
        match (count, self.0.is_null()) {
            (0, _) => Ok(&[]),
            (_, true) => Err(Status::INVALID_ARGUMENT),
            _ => Ok(unsafe { std::slice::from_raw_parts(self.0, count) }),
        }
    }
}
