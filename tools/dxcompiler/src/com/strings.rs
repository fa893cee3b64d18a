//! Strings that end in a null, and the memory in which the host frees them.

use super::{Raw, Result, Status};
use std::ffi::{CStr, c_char};

/// `wchar_t`: UTF-16 on Windows, and UTF-32 elsewhere.
#[cfg(windows)]
pub type WideChar = u16;
#[cfg(not(windows))]
pub type WideChar = u32;

/// The characters of a text and a null.
pub fn to_wide(text: &str) -> Vec<WideChar> {
    #[cfg(windows)]
    let characters = text.encode_utf16();
    #[cfg(not(windows))]
    let characters = text.chars().map(u32::from);
    characters.chain([0]).collect()
}

pub fn from_wide(characters: &[WideChar]) -> Result<String> {
    #[cfg(windows)]
    let text = String::from_utf16(characters).ok();
    #[cfg(not(windows))]
    let text = characters.iter().map(|&character| char::from_u32(character)).collect();
    Option::ok_or(text, Status::BAD_ENCODING)
}

/// `LPCWSTR` as a parameter.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct WideText(*const WideChar);

impl WideText {
    pub fn optional(self) -> Result<Option<String>> {
        if self.0.is_null() {
            return Ok(None);
        }
        // SAFETY: the host passes a string that ends in a null.
        let characters = unsafe {
            let length = (0..).take_while(|&index| self.0.add(index).read() != 0).count();
            std::slice::from_raw_parts(self.0, length)
        };
        from_wide(characters).map(Some)
    }

    pub fn get(self) -> Result<String> {
        self.optional()?.ok_or(Status::INVALID_ARGUMENT)
    }
}

/// `LPCSTR` as a parameter, in UTF-8.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct NarrowText(*const c_char);

impl NarrowText {
    pub fn get(self) -> Result<String> {
        if self.0.is_null() {
            return Err(Status::INVALID_ARGUMENT);
        }
        // SAFETY: the host passes a string that ends in a null.
        unsafe { CStr::from_ptr(self.0) }.to_str().map(str::to_owned).map_err(|_| Status::BAD_ENCODING)
    }
}

#[cfg_attr(windows, link(name = "ole32"))]
unsafe extern "system" {
    #[cfg_attr(windows, link_name = "CoTaskMemAlloc")]
    safe fn malloc(size: usize) -> *mut u8;
}

/// A copy that the host frees with `CoTaskMemFree`.
pub fn task_memory<T: Copy>(items: &[T]) -> Result<Raw> {
    copy_after(&[], items)
}

/// A `BSTR`, which the host frees with `SysFreeString`. Its size in bytes stands before it.
#[cfg(not(windows))]
pub fn basic_string(text: &str) -> Result<Raw> {
    let characters = to_wide(text);
    copy_after(&((size_of_val(&characters[1..])) as u32).to_ne_bytes(), &characters)
}

/// A `BSTR`, which the host frees with `SysFreeString`.
#[cfg(windows)]
pub fn basic_string(text: &str) -> Result<Raw> {
    #[link(name = "oleaut32")]
    unsafe extern "system" {
        fn SysAllocString(text: *const WideChar) -> Raw;
    }
    // SAFETY: the text ends in a null.
    Some(unsafe { SysAllocString(to_wide(text).as_ptr()) })
        .filter(|&copy| copy != Raw::NULL)
        .ok_or(Status::OUT_OF_MEMORY)
}

/// Allocates a prefix and items, and points at the items.
fn copy_after<T: Copy>(prefix: &[u8], items: &[T]) -> Result<Raw> {
    let start = malloc(prefix.len() + size_of_val(items));
    if start.is_null() {
        return Err(Status::OUT_OF_MEMORY);
    }
    // SAFETY: the allocation has the room.
    unsafe {
        start.copy_from_nonoverlapping(prefix.as_ptr(), prefix.len());
        start.add(prefix.len()).copy_from_nonoverlapping(items.as_ptr().cast(), size_of_val(items));
        Ok(Raw::of(start.add(prefix.len())))
    }
}
