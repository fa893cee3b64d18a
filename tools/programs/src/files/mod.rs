//! Reading inputs, and writing outputs so that a failure never leaves half a file.

mod destination;
mod replacement;

pub use replacement::{Replacement, create_beside, is_temporary};

use crate::program::Failure;
use destination::Destination;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

/// The name that stands for standard input or standard output.
pub const STANDARD_STREAM: &str = "-";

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
    write_together(&[(path, contents)], &[])
}

/// Writes the outputs of one run, none of which may be one of its inputs. No file is replaced until all have been
/// written, so a failure leaves the earlier set whole.
pub fn write_together(outputs: &[(impl AsRef<str>, impl AsRef<[u8]>)], inputs: &[&str]) -> Result<(), Failure> {
    let (mut files, mut streams) = (Vec::<(&str, Replacement)>::new(), Vec::new());
    for (name, contents) in outputs.iter().map(|(name, contents)| (name.as_ref(), contents.as_ref())) {
        let cannot_write = |error| Failure::of_file("write", name, &error);
        match Destination::of(name.as_ref()).map_err(cannot_write)? {
            Destination::Stream(stream) => streams.push((stream, contents)),
            Destination::File { path, permissions } => {
                let is_it = |input: &&str| [name.as_ref(), &*path].iter().any(|it| is_same(it, input.as_ref()));
                if let Some(input) = inputs.iter().copied().find(is_it) {
                    return Err(Failure::new(format!("the output would replace the input, '{input}'")));
                }
                if files.iter().any(|(_, earlier)| is_same(earlier.path(), &path)) {
                    return Err(Failure::new(format!("two outputs are to go to one file, '{name}'")));
                }
                files.push((name, Replacement::new(path, permissions, contents).map_err(cannot_write)?));
            }
        }
    }
    for (stream, contents) in streams {
        stream.write(contents).map_err(|error| Failure::of_file("write", stream.name(), &error))?;
    }
    files
        .into_iter()
        .try_for_each(|(name, file)| file.commit().map_err(|error| Failure::of_file("write", name, &error)))
}

/// Writes a file whose contents need not fit in memory.
pub fn write_from(path: &Path, contents: impl Read) -> Result<(), Failure> {
    let written = Destination::of(path).and_then(|destination| match destination {
        Destination::Stream(stream) => stream.write(contents),
        Destination::File { path, permissions } => Replacement::new(path, permissions, contents)?.commit(),
    });
    written.map_err(|error| Failure::of_file("write", path, &error))
}

/// Writes a file unless it has these contents already, so that what is built from it is not built again.
pub fn update<R: Read>(path: &Path, contents: impl Fn() -> R) -> Result<(), Failure> {
    if has_contents(path, contents()) { Ok(()) } else { write_from(path, contents()) }
}

pub fn has_contents(path: &Path, contents: impl Read) -> bool {
    File::open(path).and_then(|file| are_equal(file, contents)).unwrap_or(false)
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

/// Whether two paths are one name in one folder. The file system is asked only if the names are alike.
pub fn is_same(first: &Path, second: &Path) -> bool {
    let folder = |path: &Path| fs::canonicalize(path.with_file_name(".")).ok();
    first.file_name() == second.file_name() && folder(first).is_some_and(|first| Some(first) == folder(second))
}

pub fn create_folder(path: &Path) -> Result<(), Failure> {
    fs::create_dir_all(path).map_err(|error| Failure::of_file("create", path, &error))
}
