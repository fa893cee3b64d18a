//! Reading inputs, and writing outputs so that a failure never leaves half a file.

use crate::Failure;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

/// The name that stands for standard input or standard output.
pub const STANDARD_STREAM: &str = "-";

/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

/// A file that was read.
#[derive(Default)]
pub struct Input {
    /// The name that messages give it.
    pub name: String,
    pub contents: Vec<u8>,
}

impl Input {
    pub fn source(&self) -> hlsl_mlir::Source<'_> {
        hlsl_mlir::Source { name: &self.name, contents: &self.contents }
    }
}

/// Reads a file, or standard input.
pub fn read(path: &str) -> Result<Input, Failure> {
    let (name, contents) = if path == STANDARD_STREAM {
        let mut contents = Vec::new();
        ("<stdin>", io::stdin().read_to_end(&mut contents).map(|_| contents))
    } else {
        (path, fs::read(path))
    };
    let contents = contents.map_err(|error| failure("read", name, &error))?;
    Ok(Input { name: name.to_owned(), contents })
}

/// Writes a file, or standard output. An existing file is replaced in one step, or else left as it was.
pub fn write(path: &str, contents: &[u8]) -> Result<(), Failure> {
    let (name, result) = if path == STANDARD_STREAM || path == "/dev/stdout" {
        let mut stream = io::stdout().lock();
        ("<stdout>", stream.write_all(contents).and_then(|()| stream.flush()))
    } else {
        (path, write_file(Path::new(path), contents))
    };
    match result {
        // The reader has seen enough, as `head` does.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.map_err(|error| failure("write", name, &error)),
    }
}

fn failure(verb: &str, name: &str, error: &io::Error) -> Failure {
    let reason = error.to_string();
    Failure::new(format!("cannot {verb} '{name}': {}", reason.split(" (os error").next().unwrap_or_default()))
}

fn write_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let existing = match fs::symlink_metadata(&path) {
            Ok(existing) => existing,
            Err(error) if error.kind() == ErrorKind::NotFound => return replace(&path, None, contents),
            Err(error) => return Err(error),
        };
        // These name an open descriptor, which would keep pointing at the old file.
        let is_descriptor = path.starts_with("/proc") || path.starts_with("/dev/fd");
        if is_descriptor || !(existing.is_file() || existing.is_symlink()) {
            return File::options().append(true).open(&path)?.write_all(contents);
        }
        if existing.is_file() {
            return replace(&path, Some(existing.permissions()), contents);
        }
        path = path.with_file_name(fs::read_link(&path)?);
    }
    Err(io::Error::other("too many symbolic links"))
}

/// Writes beside the file, since only a rename within one file system is atomic.
fn replace(path: &Path, permissions: Option<fs::Permissions>, contents: &[u8]) -> io::Result<()> {
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::other("the file is read-only"));
    }
    let (temporary, mut file) = create_beside(path)?;
    let written = file.write_all(contents).and_then(|()| permissions.map_or(Ok(()), |old| file.set_permissions(old)));
    drop(file);
    written.and_then(|()| fs::rename(&temporary, path)).inspect_err(|_| drop(fs::remove_file(&temporary)))
}

/// Compilers in different containers can share both a folder and a process number.
fn create_beside(path: &Path) -> io::Result<(PathBuf, File)> {
    let mut attempt = 0;
    loop {
        let temporary = path.with_file_name(format!(".hlsl-{}-{attempt}.tmp", std::process::id()));
        match File::create_new(&temporary) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt += 1,
            result => return Ok((temporary, result?)),
        }
    }
}
