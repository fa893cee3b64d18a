//! A stream that reads a blob.

use crate::blob;
use crate::com::{Borrowed, Com, Guid, IUnknown, Out, OutObject, Raw, Result, State, Status, interface, object};

interface! {
    ISequentialStream: IUnknown = 0x0c733a30_2a1c_11ce_ade5_00aa0044773d {
        fn read(buffer: *mut u8, size: u32, count: Out<u32>) -> Result;
        fn write(buffer: Raw, size: u32, count: Out<u32>) -> Result;
    }

    IStream: ISequentialStream = 0x0000000c_0000_0000_c000_000000000046 {
        fn seek(distance: i64, origin: u32, position: Out<u64>) -> Result;
        fn set_size(size: u64) -> Result;
        fn copy_to(stream: Borrowed, size: u64, read: Out<u64>, written: Out<u64>) -> Result;
        fn commit(flags: u32) -> Result;
        fn revert() -> Result;
        fn lock_region(offset: u64, size: u64, kind: u32) -> Result;
        fn unlock_region(offset: u64, size: u64, kind: u32) -> Result;
        fn stat(description: Out<Description>, flags: u32) -> Result;
        fn duplicate(stream: OutObject) -> Result;
    }
}

/// `STATSTG`.
#[repr(C)]
#[derive(Default)]
pub struct Description {
    name: Raw,
    kind: u32,
    size: u64,
    times: [u32; 6],
    mode: u32,
    locks: u32,
    class: Guid,
    state: [u32; 2],
}

struct Stream {
    blob: Com,
    position: State<usize>,
}

/// An `IStream` at a position in a blob.
pub fn create(blob: &Com, position: usize) -> Com {
    object!(Stream { blob: blob.clone(), position: State::new(position) } => IStream)
}

impl ISequentialStream for Stream {
    fn read(&self, buffer: *mut u8, size: u32, count: Out<u32>) -> Result {
        if buffer.is_null() {
            return Err(Status::NULL_POINTER);
        }
        let mut position = self.position.lock();
        let rest = blob::bytes(&self.blob)?.get(*position..).unwrap_or_default();
        let length = rest.len().min(size as usize);
        // SAFETY: the host gives the size with the buffer.
        unsafe { buffer.copy_from(rest.as_ptr(), length) };
        *position += length;
        count.offer(|| length as u32);
        if length == size as usize { Ok(()) } else { Err(Status::FALSE) }
    }

    fn write(&self, _: Raw, _: u32, _: Out<u32>) -> Result {
        Err(Status::NOT_IMPLEMENTED)
    }
}

impl IStream for Stream {
    fn seek(&self, distance: i64, origin: u32, reached: Out<u64>) -> Result {
        let mut position = self.position.lock();
        let origins = [0, *position, blob::bytes(&self.blob)?.len()];
        let goal = origins.get(origin as usize).and_then(|origin| origin.checked_add_signed(distance.try_into().ok()?));
        *position = goal.ok_or(Status::INVALID_ARGUMENT)?;
        reached.offer(|| *position as u64);
        Ok(())
    }

    fn set_size(&self, _: u64) -> Result {
        Err(Status::NOT_IMPLEMENTED)
    }

    fn copy_to(&self, _: Borrowed, _: u64, _: Out<u64>, _: Out<u64>) -> Result {
        Err(Status::NOT_IMPLEMENTED)
    }

    fn commit(&self, _: u32) -> Result {
        Err(Status::NOT_IMPLEMENTED)
    }

    fn revert(&self) -> Result {
        Err(Status::NOT_IMPLEMENTED)
    }

    fn lock_region(&self, _: u64, _: u64, _: u32) -> Result {
        Err(Status::NOT_IMPLEMENTED)
    }

    fn unlock_region(&self, _: u64, _: u64, _: u32) -> Result {
        Err(Status::NOT_IMPLEMENTED)
    }

    fn stat(&self, description: Out<Description>, _: u32) -> Result {
        const STREAM: u32 = 2;
        description.set(Description { kind: STREAM, size: blob::bytes(&self.blob)?.len() as u64, ..Default::default() })
    }

    fn duplicate(&self, stream: OutObject) -> Result {
        stream.object(|| Ok(create(&self.blob, *self.position.lock())))
    }
}
