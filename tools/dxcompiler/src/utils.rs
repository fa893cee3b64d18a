//! `IDxcUtils`, and `IDxcLibrary`, which it replaced.

use crate::arguments::{self, Define};
use crate::blob::{self, Buffer};
use crate::com::{
    Array, Borrowed, Com, Guid, IUnknown, Out, OutObject, Raw, Result, Status, WideText, interface, object,
};
use crate::{container, includes, stream, text};

interface! {
    IDxcUtils: IUnknown = 0x4605c4cb_2019_492a_ada4_65f20bb7d67f {
        fn create_blob_from_blob(blob: Borrowed, offset: u32, size: u32, result: OutObject) -> Result;
        fn create_blob_from_pinned(data: Array<u8>, size: u32, code_page: u32, result: OutObject) -> Result;
        fn move_to_blob(data: Array<u8>, allocator: Borrowed, size: u32, code_page: u32, result: OutObject) -> Result;
        fn create_blob(data: Array<u8>, size: u32, code_page: u32, result: OutObject) -> Result;
        fn load_file(name: WideText, code_page: Option<&u32>, result: OutObject) -> Result;
        fn create_stream(blob: Borrowed, result: OutObject) -> Result;
        fn create_include_handler(result: OutObject) -> Result;
        fn get_blob_as_utf8(blob: Borrowed, result: OutObject) -> Result;
        fn get_blob_as_wide(blob: Borrowed, result: OutObject) -> Result;
        fn get_container_part(container: Option<&Buffer>, kind: u32, start: Out<Raw>, size: Out<u32>) -> Result;
        fn create_reflection(container: Option<&Buffer>, id: Option<&Guid>, result: OutObject) -> Result;
        fn build_arguments(
            name: WideText,
            entry_point: WideText,
            profile: WideText,
            arguments: Array<WideText>,
            count: u32,
            defines: Array<Define>,
            define_count: u32,
            result: OutObject,
        ) -> Result;
        fn get_pdb_contents(pdb: Borrowed, hash: OutObject, container: OutObject) -> Result;
    }

    IDxcLibrary: IUnknown = 0xe5204dc7_d18c_4c3c_bdfb_851673980fe7 {
        fn set_allocator(allocator: Borrowed) -> Result;
        fn blob_from_blob(blob: Borrowed, offset: u32, size: u32, result: OutObject) -> Result;
        fn blob_from_file(name: WideText, code_page: Option<&u32>, result: OutObject) -> Result;
        fn blob_from_pinned(data: Array<u8>, size: u32, code_page: u32, result: OutObject) -> Result;
        fn blob_from_copy(data: Array<u8>, size: u32, code_page: u32, result: OutObject) -> Result;
        fn blob_from_allocation(data: Array<u8>, allocator: Borrowed, size: u32, code_page: u32, result: OutObject) -> Result;
        fn include_handler(result: OutObject) -> Result;
        fn stream(blob: Borrowed, result: OutObject) -> Result;
        fn blob_as_utf8(blob: Borrowed, result: OutObject) -> Result;
        fn blob_as_wide(blob: Borrowed, result: OutObject) -> Result;
    }
}

struct Utils;

pub fn create() -> Com {
    object!(Utils => IDxcUtils, IDxcLibrary)
}

/// Memory that the host has handed over, with its `IMalloc`.
struct Allocation(Raw, Com);

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: this is `IMalloc::Free`.
        let free: extern "system" fn(Raw, Raw) = unsafe { self.1.slot(5) };
        free(self.1.raw(), self.0);
    }
}

/// A blob over the host's bytes.
fn over(data: Array<u8>, size: u32, code_page: u32, owner: impl Send + Sync + 'static) -> Result<Com> {
    // SAFETY: the size comes with the pointer, and the host keeps the bytes or has given them to `owner`.
    Ok(blob::view(unsafe { data.take(size as usize) }?, text::known(code_page), owner))
}

impl IDxcUtils for Utils {
    fn create_blob_from_blob(&self, whole: Borrowed, offset: u32, size: u32, result: OutObject) -> Result {
        result.object(|| {
            let whole = whole.get()?;
            let rest = blob::bytes(whole)?.get(offset as usize..);
            let part = rest.and_then(|rest| rest.get(..size as usize)).ok_or(Status::INVALID_ARGUMENT)?;
            Ok(blob::view(part, blob::code_page(whole), whole.clone()))
        })
    }

    fn create_blob_from_pinned(&self, data: Array<u8>, size: u32, code_page: u32, result: OutObject) -> Result {
        result.object(|| over(data, size, code_page, ()))
    }

    fn move_to_blob(
        &self,
        data: Array<u8>,
        allocator: Borrowed,
        size: u32,
        code_page: u32,
        result: OutObject,
    ) -> Result {
        result.object(|| over(data, size, code_page, Allocation(data.raw(), allocator.get()?.clone())))
    }

    fn create_blob(&self, data: Array<u8>, size: u32, code_page: u32, result: OutObject) -> Result {
        // SAFETY: the size comes with the pointer.
        result.object(|| Ok(blob::with_encoding(unsafe { data.take(size as usize) }?.to_vec(), text::known(code_page))))
    }

    fn load_file(&self, name: WideText, code_page: Option<&u32>, result: OutObject) -> Result {
        result.object(|| Ok(blob::with_encoding(includes::read_file(name)?, code_page.copied().and_then(text::known))))
    }

    fn create_stream(&self, blob: Borrowed, result: OutObject) -> Result {
        result.object(|| Ok(stream::create(blob.get()?, 0)))
    }

    fn create_include_handler(&self, result: OutObject) -> Result {
        result.object(|| Ok(includes::default_handler()))
    }

    fn get_blob_as_utf8(&self, blob: Borrowed, result: OutObject) -> Result {
        result.object(|| Ok(blob::utf8(blob::text(blob.get()?)?)))
    }

    fn get_blob_as_wide(&self, blob: Borrowed, result: OutObject) -> Result {
        result.object(|| Ok(blob::wide(&String::from_utf8_lossy(&blob::text(blob.get()?)?))))
    }

    fn get_container_part(&self, container: Option<&Buffer>, kind: u32, start: Out<Raw>, size: Out<u32>) -> Result {
        start.set(Raw::NULL).and(size.set(0))?;
        let container = container::parse(container.ok_or(Status::INVALID_ARGUMENT)?.bytes()?)?;
        let part = container.part(kind.to_le_bytes()).ok_or(Status::MISSING_PART)?;
        start.set(Raw::of(part.as_ptr())).and(size.set(part.len() as u32))
    }

    fn create_reflection(&self, container: Option<&Buffer>, id: Option<&Guid>, result: OutObject) -> Result {
        result.object(|| crate::reflection::create(container.ok_or(Status::INVALID_ARGUMENT)?.bytes()?, id))
    }

    fn build_arguments(
        &self,
        name: WideText,
        entry_point: WideText,
        profile: WideText,
        arguments: Array<WideText>,
        count: u32,
        defines: Array<Define>,
        define_count: u32,
        result: OutObject,
    ) -> Result {
        result.object(|| {
            let names = [name.optional()?, entry_point.optional()?, profile.optional()?];
            let (arguments, defines) =
                (arguments::read(arguments, count)?, arguments::read_defines(defines, define_count)?);
            Ok(arguments::create(&arguments::combine(names, arguments, defines)))
        })
    }

    fn get_pdb_contents(&self, pdb: Borrowed, hash: OutObject, container: OutObject) -> Result {
        let (digest, contents) =
            hlsl_mlir::object::Pdb::contents(blob::bytes(pdb.get()?)?).map_err(|_| Status::FAILED)?;
        hash.offer(|| Some(blob::binary(digest.to_vec())));
        container.object(|| Ok(blob::binary(contents)))
    }
}

impl IDxcLibrary for Utils {
    /// DXC does not implement it either.
    fn set_allocator(&self, _: Borrowed) -> Result {
        Err(Status::NOT_IMPLEMENTED)
    }

    fn blob_from_blob(&self, blob: Borrowed, offset: u32, size: u32, result: OutObject) -> Result {
        self.create_blob_from_blob(blob, offset, size, result)
    }

    fn blob_from_file(&self, name: WideText, code_page: Option<&u32>, result: OutObject) -> Result {
        self.load_file(name, code_page, result)
    }

    fn blob_from_pinned(&self, data: Array<u8>, size: u32, code_page: u32, result: OutObject) -> Result {
        self.create_blob_from_pinned(data, size, code_page, result)
    }

    fn blob_from_copy(&self, data: Array<u8>, size: u32, code_page: u32, result: OutObject) -> Result {
        self.create_blob(data, size, code_page, result)
    }

    fn blob_from_allocation(
        &self,
        data: Array<u8>,
        allocator: Borrowed,
        size: u32,
        code_page: u32,
        result: OutObject,
    ) -> Result {
        self.move_to_blob(data, allocator, size, code_page, result)
    }

    fn include_handler(&self, result: OutObject) -> Result {
        self.create_include_handler(result)
    }

    fn stream(&self, blob: Borrowed, result: OutObject) -> Result {
        self.create_stream(blob, result)
    }

    fn blob_as_utf8(&self, blob: Borrowed, result: OutObject) -> Result {
        self.get_blob_as_utf8(blob, result)
    }

    fn blob_as_wide(&self, blob: Borrowed, result: OutObject) -> Result {
        self.get_blob_as_wide(blob, result)
    }
}
