//! Blobs: ours, and reading anyone's.

use crate::com::{Array, Bool, Com, Guid, IUnknown, Out, Raw, Result, Status, WideChar, interface, object, to_wide};
use crate::text::{self, UTF_8, WIDE};

interface! {
    IDxcBlob: IUnknown = 0x8ba5fb08_5195_40e2_ac58_0d989c3a0102 {
        fn get_buffer_pointer() -> Raw;
        fn get_buffer_size() -> usize;
    }

    IDxcBlobEncoding: IDxcBlob = 0x7241d424_2646_4191_97c0_98e96e42fc68 {
        fn get_encoding(known: Out<Bool>, code_page: Out<u32>) -> Result;
    }

    IDxcBlobUtf8: IDxcBlobEncoding = 0x3da636c9_ba71_4024_a301_30cbf125305b {
        fn get_string_pointer() -> Raw;
        fn get_string_length() -> usize;
    }

    IDxcBlobWide: IDxcBlobEncoding = 0xa3f84eab_0faa_497e_a39c_ee6ed60b2d84 {
        fn get_string_pointer() -> Raw;
        fn get_string_length() -> usize;
    }
}

const BLOB_ENCODING: Guid = Guid::new(0x7241d424_2646_4191_97c0_98e96e42fc68);

/// `DxcBuffer`.
#[repr(C)]
pub struct Buffer {
    start: Array<u8>,
    size: usize,
    code_page: u32,
}

impl Buffer {
    pub fn bytes(&self) -> Result<&[u8]> {
        // SAFETY: the host gives the size with the pointer.
        unsafe { self.start.take(self.size) }
    }

    pub fn text(&self) -> Result<Vec<u8>> {
        text::to_utf8(self.bytes()?, text::known(self.code_page))
    }
}

struct Blob {
    start: Raw,
    size: usize,
    code_page: Option<u32>,
    /// What keeps the bytes alive, unless the host does.
    _owner: Box<dyn Send + Sync>,
}

/// A blob over bytes that live as long as `owner`, or that the host has promised to keep. Text that ends in a null is
/// also a string.
pub fn view(bytes: *const [u8], code_page: Option<u32>, owner: impl Send + Sync + 'static) -> Com {
    let blob = Blob { start: Raw::of(bytes.cast::<u8>()), size: bytes.len(), code_page, _owner: Box::new(owner) };
    // SAFETY: the blob now holds the owner.
    let bytes = unsafe { &*bytes };
    let is_terminated = |unit: usize| bytes.is_empty() || bytes.ends_with(&[0; 4][..unit]);
    match code_page {
        Some(UTF_8) if is_terminated(1) => object!(blob => IDxcBlobUtf8),
        Some(WIDE) if is_terminated(size_of::<WideChar>()) => object!(blob => IDxcBlobWide),
        _ => object!(blob => IDxcBlobEncoding),
    }
}

pub fn with_encoding(bytes: Vec<u8>, code_page: Option<u32>) -> Com {
    view(bytes.as_slice(), code_page, bytes)
}

pub fn binary(bytes: Vec<u8>) -> Com {
    with_encoding(bytes, None)
}

/// An `IDxcBlobUtf8`. As in DXC, the size of an empty one does not count the null.
pub fn utf8(text: impl Into<Vec<u8>>) -> Com {
    let mut bytes = text.into();
    let size = if bytes.is_empty() { 0 } else { bytes.len() + 1 };
    bytes.push(0);
    view(&bytes[..size], Some(UTF_8), bytes)
}

/// An `IDxcBlobWide`.
pub fn wide(text: &str) -> Com {
    let characters = to_wide(text);
    let size = if text.is_empty() { 0 } else { size_of_val(characters.as_slice()) };
    view(std::ptr::slice_from_raw_parts(characters.as_ptr().cast(), size), Some(WIDE), characters)
}

/// The contents of an `IDxcBlob`.
pub fn bytes(blob: &Com) -> Result<&[u8]> {
    // SAFETY: these are the two methods of `IDxcBlob`, and the bytes live as long as the blob.
    unsafe {
        let start = blob.slot::<extern "system" fn(Raw) -> Array<u8>>(3)(blob.raw());
        start.take(blob.slot::<extern "system" fn(Raw) -> usize>(4)(blob.raw()))
    }
}

/// Replaces the contents of an `IDxcBlob` that the host has said may be changed, with as many bytes.
pub fn overwrite(blob: &Com, contents: &[u8]) -> Result {
    let size = bytes(blob)?.len().min(contents.len());
    // SAFETY: this is `GetBufferPointer`, and the buffer has that size.
    unsafe { blob.slot::<extern "system" fn(Raw) -> *mut u8>(3)(blob.raw()).copy_from(contents.as_ptr(), size) };
    Ok(())
}

/// The encoding of an `IDxcBlob`, if it knows one.
pub fn code_page(blob: &Com) -> Option<u32> {
    let blob = blob.query(Some(&BLOB_ENCODING)).ok()?;
    let (mut known, mut code_page) = (Bool::FALSE, 0);
    // SAFETY: this is `GetEncoding`.
    let get: extern "system" fn(Raw, &mut Bool, &mut u32) -> Status = unsafe { blob.slot(5) };
    get(blob.raw(), &mut known, &mut code_page).result().ok()?;
    text::known(code_page).filter(|_| known != Bool::FALSE)
}

/// The text of an `IDxcBlob` in UTF-8.
pub fn text(blob: &Com) -> Result<Vec<u8>> {
    text::to_utf8(bytes(blob)?, code_page(blob))
}

impl IDxcBlob for Blob {
    fn get_buffer_pointer(&self) -> Raw {
        self.start
    }

    fn get_buffer_size(&self) -> usize {
        self.size
    }
}

impl IDxcBlobEncoding for Blob {
    fn get_encoding(&self, known: Out<Bool>, code_page: Out<u32>) -> Result {
        known.set(self.code_page.is_some().into())?;
        code_page.set(self.code_page.unwrap_or_default())
    }
}

impl Blob {
    fn string(&self) -> Raw {
        static EMPTY: WideChar = 0;
        if self.size == 0 { Raw::of(&EMPTY) } else { self.start }
    }
}

impl IDxcBlobUtf8 for Blob {
    fn get_string_pointer(&self) -> Raw {
        self.string()
    }

    fn get_string_length(&self) -> usize {
        self.size.saturating_sub(1)
    }
}

impl IDxcBlobWide for Blob {
    fn get_string_pointer(&self) -> Raw {
        self.string()
    }

    fn get_string_length(&self) -> usize {
        (self.size / size_of::<WideChar>()).saturating_sub(1)
    }
}
