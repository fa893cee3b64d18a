//! Replacing a file in one step.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

/// The new contents of a file. They wait beside it, since only a rename within one file system is atomic, and are
/// removed unless they are committed.
pub struct Replacement {
    path: PathBuf,
    temporary: PathBuf,
    is_committed: bool,
}

impl Replacement {
    pub fn new(path: PathBuf, permissions: Option<Permissions>, mut contents: impl Read) -> io::Result<Self> {
        let (temporary, file) = create_beside(&path)?;
        let replacement = Self { path, temporary, is_committed: false };
        // Declared last, it is closed before a failure removes it.
        let mut file = file;
        io::copy(&mut contents, &mut file)?;
        if let Some(permissions) = permissions {
            file.set_permissions(permissions)?;
        }
        Ok(replacement)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn commit(mut self) -> io::Result<()> {
        fs::rename(&self.temporary, &self.path)?;
        self.is_committed = true;
        Ok(())
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        if !self.is_committed {
            drop(fs::remove_file(&self.temporary));
        }
    }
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
