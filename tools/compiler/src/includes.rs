//! Includes from files.

use hlsl_syntax::Includes;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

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

    fn other_case(&mut self, path: &str) -> Option<String> {
        let mut found = PathBuf::new();
        for part in Path::new(path) {
            let exact = found.join(part);
            found = if exact.exists() { exact } else { found.join(entry_like(&found, part.to_str()?)?) };
        }
        found.is_file().then_some(found)?.into_os_string().into_string().ok()
    }
}

/// The entry of a folder whose name differs only in letter case, if there is exactly one.
fn entry_like(folder: &Path, name: &str) -> Option<String> {
    let entries = std::fs::read_dir(Path::new(".").join(folder)).ok()?;
    let names = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let mut alike = names.filter(|other| other.to_lowercase() == name.to_lowercase());
    alike.next().filter(|_| alike.next().is_none())
}
