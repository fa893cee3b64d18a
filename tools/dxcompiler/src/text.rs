//! The encodings of the text in blobs.

use crate::com::{Result, Status, WideChar};

/// `DXC_CP_*`. Any other code page is read as UTF-8, like `DXC_CP_ACP`.
pub const UTF_8: u32 = 65001;
const UTF_16: u32 = 1200;
const UTF_32: u32 = 12000;
pub const WIDE: u32 = if size_of::<WideChar>() == 2 { UTF_16 } else { UTF_32 };

/// That of UTF-32 begins with that of UTF-16.
const MARKS: [(u32, &[u8]); 3] = [(UTF_8, b"\xef\xbb\xbf"), (UTF_32, b"\xff\xfe\0\0"), (UTF_16, b"\xff\xfe")];

/// Text in UTF-8, without a byte-order mark or nulls at its end. Bytes that are not said to be wide stay as they are,
/// since the compiler accepts other encodings in comments.
pub fn to_utf8(bytes: &[u8], code_page: Option<u32>) -> Result<Vec<u8>> {
    let is_possible = |page| code_page.is_none_or(|known| known == page || known == UTF_8);
    let marked =
        MARKS.iter().find_map(|&(page, mark)| Some((page, bytes.strip_prefix(mark).filter(|_| is_possible(page))?)));
    let mut text = match marked.unwrap_or((code_page.unwrap_or(UTF_8), bytes)) {
        (UTF_16, bytes) => {
            let units = bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes);
            char::decode_utf16(units)
                .map(|character| character.ok())
                .collect::<Option<String>>()
                .map(String::into_bytes)
        }
        (UTF_32, bytes) => {
            let units = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes);
            units.map(char::from_u32).collect::<Option<String>>().map(String::into_bytes)
        }
        (_, bytes) => Some(bytes.to_vec()),
    }
    .ok_or(Status::BAD_ENCODING)?;
    text.truncate(text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1));
    Ok(text)
}

/// `DXC_CP_ACP` says that the encoding is not known.
pub fn known(code_page: u32) -> Option<u32> {
    Some(code_page).filter(|&page| page != 0)
}
