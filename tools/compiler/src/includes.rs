//! Includes from files.

use hlsl_syntax::Includes;
use std::io::{self, ErrorKind};

/// Reads includes from the file system, relative to the working folder.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileIncludes;

impl Includes for FileIncludes {
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        std::fs::read(path).map_err(|error| match error.kind() {
            // A folder where a file was looked for, or the reverse, does not end the search.
            ErrorKind::IsADirectory | ErrorKind::NotADirectory => ErrorKind::NotFound.into(),
            _ => error,
        })
    }

    fn identity(&mut self, path: &str) -> Option<String> {
        std::fs::canonicalize(path).ok()?.into_os_string().into_string().ok()
    }
}
