//! Reading inputs, and writing outputs so that a failure never leaves half a file.

use crate::program::Failure;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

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
    let contents = contents.map_err(|error| Failure::of_file("read", name, &error))?;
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
        result => result.map_err(|error| Failure::of_file("write", name, &error)),
    }
}

/// Replaces a file unless it has these contents already, so that what is built from it is not built again.
pub fn update<R: Read>(path: &Path, contents: impl Fn() -> R) -> Result<(), Failure> {
    let is_current = File::open(path).and_then(|file| are_equal(file, contents()));
    if is_current.unwrap_or(false) {
        return Ok(());
    }
    replace(path, None, &mut contents()).map_err(|error| Failure::of_file("write", path, &error))
}

fn are_equal(mut first: impl Read, mut second: impl Read) -> io::Result<bool> {
    let (mut ours, mut theirs) = ([0; 16 << 10], [0; 16 << 10]);
    loop {
        let count = first.read(&mut ours)?;
        if count == 0 {
            return Ok(second.read(&mut theirs)? == 0);
        }
        second.read_exact(&mut theirs[..count])?;
        if ours[..count] != theirs[..count] {
            return Ok(false);
        }
    }
}

pub fn create_folder(path: &Path) -> Result<(), Failure> {
    fs::create_dir_all(path).map_err(|error| Failure::of_file("create", path, &error))
}

fn write_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let existing = match fs::symlink_metadata(&path) {
            Ok(existing) => existing,
            Err(error) if error.kind() == ErrorKind::NotFound => return replace(&path, None, &mut &*contents),
            Err(error) => return Err(error),
        };
        // These name an open descriptor, which would keep pointing at the old file.
        let is_descriptor = path.starts_with("/proc") || path.starts_with("/dev/fd");
        if is_descriptor || !(existing.is_file() || existing.is_symlink()) {
            return File::options().append(true).open(&path)?.write_all(contents);
        }
        if existing.is_file() {
            return replace(&path, Some(existing.permissions()), &mut &*contents);
        }
        path = path.with_file_name(fs::read_link(&path)?);
    }
    Err(io::Error::other("too many symbolic links"))
}

/// Writes beside the file, since only a rename within one file system is atomic.
pub fn replace(path: &Path, permissions: Option<fs::Permissions>, contents: &mut impl Read) -> io::Result<()> {
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::other("the file is read-only"));
    }
    let (temporary, mut file) = create_beside(path)?;
    let written =
        io::copy(contents, &mut file).and_then(|_| permissions.map_or(Ok(()), |old| file.set_permissions(old)));
    drop(file);
    written.and_then(|()| fs::rename(&temporary, path)).inspect_err(|_| drop(fs::remove_file(&temporary)))
}

/// Whether [`create_beside`] gives such names.
pub fn is_temporary(name: &str) -> bool {
    name.starts_with(".hlsl-") && name.ends_with(".tmp")
}

/// A new file in the same folder. Compilers in different containers can share both a folder and a process number.
pub fn create_beside(path: &Path) -> io::Result<(PathBuf, File)> {
    // No name is used twice, so a file that a cache has trimmed away is never confused with a later one.
    static ATTEMPTS: AtomicUsize = AtomicUsize::new(0);
    loop {
        let attempt = ATTEMPTS.fetch_add(1, Ordering::Relaxed);
        let temporary = path.with_file_name(format!(".hlsl-{}-{attempt}.tmp", std::process::id()));
        match File::create_new(&temporary) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            result => return Ok((temporary, result?)),
        }
    }
}
