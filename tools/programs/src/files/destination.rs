//! What the name of an output stands for.

use super::STANDARD_STREAM;
use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

pub enum Destination {
    /// At the end of any links. It has permissions if it exists.
    File {
        path: PathBuf,
        permissions: Option<Permissions>,
    },
    Stream(Stream),
}

/// What cannot be replaced, and is written directly.
pub enum Stream {
    StandardOutput,
    /// A device, a pipe or an open descriptor.
    Other(PathBuf),
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Self> {
        if path.as_os_str() == STANDARD_STREAM || path.as_os_str() == "/dev/stdout" {
            return Ok(Self::Stream(Stream::StandardOutput));
        }
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS {
            let existing = match fs::symlink_metadata(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::File { path, permissions: None }),
                existing => existing?,
            };
            // These name an open descriptor, which would keep pointing at the old file.
            let is_descriptor = path.starts_with("/proc") || path.starts_with("/dev/fd");
            if is_descriptor || !(existing.is_file() || existing.is_symlink()) {
                return Ok(Self::Stream(Stream::Other(path)));
            }
            if existing.is_file() {
                return match existing.permissions() {
                    permissions if permissions.readonly() => Err(io::Error::other("the file is read-only")),
                    permissions => Ok(Self::File { path, permissions: Some(permissions) }),
                };
            }
            path = path.with_file_name(fs::read_link(&path)?);
        }
        Err(io::Error::other("too many symbolic links"))
    }
}

impl Stream {
    /// For messages.
    pub fn name(&self) -> &Path {
        match self {
            Self::StandardOutput => Path::new("<stdout>"),
            Self::Other(path) => path,
        }
    }

    pub fn write(&self, mut contents: impl Read) -> io::Result<()> {
        let mut stream: Box<dyn Write> = match self {
            Self::StandardOutput => Box::new(io::stdout().lock()),
            Self::Other(path) => Box::new(File::options().append(true).open(path)?),
        };
        match io::copy(&mut contents, &mut stream).and_then(|_| stream.flush()) {
            // The reader has seen enough, as `head` does.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            outcome => outcome,
        }
    }
}
