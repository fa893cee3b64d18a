//! Objects: ours, with their reference counts, and pointers to ours or the host's.

use super::{Guid, OutObject, Result, Status, Table, answer};
use std::marker::PhantomData;
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A pointer that the host gets and does not own.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Raw(*const ());

// SAFETY: it is only an address here.
unsafe impl Send for Raw {}
unsafe impl Sync for Raw {}

impl Raw {
    pub const NULL: Self = Self(ptr::null());

    pub fn of<T>(pointer: *const T) -> Self {
        Self(pointer.cast())
    }
}

/// One interface of the class `T`.
pub struct Entry<T> {
    table: *const (),
    is: fn(&Guid) -> bool,
    class: PhantomData<T>,
}

impl<T> Entry<T> {
    pub const fn new<S>(slots: &'static S, is: fn(&Guid) -> bool) -> Self {
        Self { table: ptr::from_ref(slots).cast(), is, class: PhantomData }
    }

    fn face(&self, value: *const T, object: *mut Object) -> Face {
        Face { table: self.table, is: self.is, value: value.cast(), object }
    }
}

/// What a pointer to an interface points at.
#[repr(C)]
pub struct Face {
    table: *const (),
    is: fn(&Guid) -> bool,
    value: *const (),
    /// Null for a [`Member`].
    object: *mut Object,
}

struct Object {
    references: AtomicU32,
    faces: Vec<Face>,
    value: *mut (dyn Send + Sync),
}

impl Face {
    /// # Safety
    ///
    /// The face was made for a `T`.
    pub unsafe fn value<T>(&self) -> &T {
        unsafe { &*self.value.cast() }
    }

    fn object(&self) -> &Object {
        // SAFETY: only the faces of an object have `IUnknown`, and the object owns them.
        unsafe { &*self.object }
    }

    pub(super) extern "system" fn query(&self, id: Option<&Guid>, result: OutObject) -> Status {
        answer(|| {
            result.object(|| {
                let id = id.ok_or(Status::NULL_POINTER)?;
                let face = self.object().faces.iter().find(|face| (face.is)(id)).ok_or(Status::NO_INTERFACE)?;
                face.add_reference();
                Ok(Com(NonNull::from(face).cast()))
            })
        })
    }

    pub(super) extern "system" fn add_reference(&self) -> u32 {
        self.object().references.fetch_add(1, Ordering::Relaxed) + 1
    }

    /// Takes a pointer, because the face may be gone when it returns.
    pub(super) unsafe extern "system" fn release(face: *const Self) -> u32 {
        // SAFETY: the caller held a reference. If it was the last, nothing else can reach the object.
        answer(|| unsafe {
            let object = (*face).object;
            let left = (*object).references.fetch_sub(1, Ordering::AcqRel) - 1;
            if left == 0 {
                drop(Box::from_raw(Box::from_raw(object).value));
            }
            left
        })
    }
}

/// A counted reference to an interface of any object.
#[repr(transparent)]
pub struct Com(NonNull<*const *const ()>);

// SAFETY: our objects are `Send` and `Sync`. Those of the host are only used on the thread of a call that it makes.
unsafe impl Send for Com {}
unsafe impl Sync for Com {}

impl Com {
    /// See [`object!`](super::object!).
    pub fn new<T: Send + Sync + 'static>(value: T, interfaces: &[Entry<T>]) -> Self {
        let value = Box::into_raw(Box::new(value));
        let object = Box::into_raw(Box::new(Object { references: AtomicU32::new(1), faces: Vec::new(), value }));
        // SAFETY: the object was just made, and is freed by its last release.
        let faces = unsafe { &mut (*object).faces };
        faces.extend(interfaces.iter().map(|entry| entry.face(value, object)));
        Self(NonNull::from(&faces[0]).cast())
    }

    /// The function in a slot of the table, where `IUnknown` has the first three.
    ///
    /// # Safety
    ///
    /// The interface has that slot, and `F` is the type of its function.
    pub unsafe fn slot<F: Copy>(&self, index: usize) -> F {
        unsafe { self.0.read().add(index).cast::<F>().read() }
    }

    /// What the functions of the table take as `this`.
    pub fn raw(&self) -> Raw {
        Raw::of(self.0.as_ptr())
    }

    /// `QueryInterface`.
    pub fn query(&self, id: Option<&Guid>) -> Result<Self> {
        let (id, mut result) = (id.ok_or(Status::NULL_POINTER)?, None);
        // SAFETY: this is the first method of every interface that is counted.
        let query: extern "system" fn(Raw, &Guid, &mut Option<Self>) -> Status = unsafe { self.slot(0) };
        query(self.raw(), id, &mut result).result()?;
        result.ok_or(Status::NO_INTERFACE)
    }

    fn count(&self, slot: usize) {
        // SAFETY: `AddRef` and `Release` have this type.
        let change: extern "system" fn(Raw) -> u32 = unsafe { self.slot(slot) };
        change(self.raw());
    }
}

impl Clone for Com {
    fn clone(&self) -> Self {
        self.count(1);
        Self(self.0)
    }
}

impl Drop for Com {
    fn drop(&mut self) {
        self.count(2);
    }
}

/// An object without `IUnknown`. The host may use its [pointer](Self::raw) for as long as this lives.
pub struct Member<T>(Box<(Face, T)>);

// SAFETY: the face points only at constants and at the value beside it.
unsafe impl<T: Send> Send for Member<T> {}
unsafe impl<T: Sync> Sync for Member<T> {}

impl<T> Member<T> {
    /// `Member::new::<dyn ISomething>(value)`.
    pub fn new<I: Table<T> + ?Sized>(value: T) -> Self {
        let mut both = Box::new((I::ENTRY.face(ptr::null(), ptr::null_mut()), value));
        both.0.value = ptr::from_ref(&both.1).cast();
        Self(both)
    }

    pub fn raw(&self) -> Raw {
        Raw::of(&self.0.0)
    }
}

impl<T> std::ops::Deref for Member<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.1
    }
}

/// The part of an object that its methods change.
#[derive(Default)]
pub struct State<T>(Mutex<T>);

impl<T> State<T> {
    pub fn new(value: T) -> Self {
        Self(Mutex::new(value))
    }

    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
