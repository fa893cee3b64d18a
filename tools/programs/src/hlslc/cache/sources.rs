//! The files that the compilations of one process read, each read and hashed once.

use super::store::{Key, key};
use hlsl_mlir::host::SourceFile;
use hlsl_mlir::{FileIncludes, Includes};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::sync::{Arc, OnceLock, RwLock};

/// One question to the file system, and its answer. A compilation depends on nothing else outside its arguments.
#[derive(Serialize, Deserialize)]
pub enum Probe {
    /// The hash of a file, or `None` if there is none. A header that appears there would shadow a later one.
    Contents(String, Option<Key>),
    Identity(String, Option<String>),
    OtherCase(String, Option<String>),
}

pub struct Contents {
    pub bytes: Vec<u8>,
    pub hash: Key,
    file: OnceLock<SourceFile>,
}

struct Memo<T>(RwLock<HashMap<String, T>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<T: Clone> Memo<T> {
    /// The first answer stands, so all compilations see one state of a file that is being changed.
    fn get(&self, path: &str, find: impl FnOnce() -> T) -> T {
        let known = self.0.read().expect("no reader panics").get(path).cloned();
        known.unwrap_or_else(|| {
            self.0.write().expect("no writer panics").entry(path.to_owned()).or_insert_with(find).clone()
        })
    }
}

#[derive(Default)]
pub struct Sources {
    contents: Memo<Result<Arc<Contents>, Arc<io::Error>>>,
    identities: Memo<Option<String>>,
    /// Whether enough compilations follow for it to pay to keep the tokens of headers.
    keeps_tokens: bool,
}

impl Sources {
    pub fn new(keeps_tokens: bool) -> Self {
        Self { keeps_tokens, ..Self::default() }
    }

    pub fn read(&self, path: &str) -> Result<Arc<Contents>, Arc<io::Error>> {
        let describe = |bytes: Vec<u8>| Arc::new(Contents { hash: key(&[&bytes]), bytes, file: OnceLock::new() });
        self.contents.get(path, || FileIncludes.read(path).map(describe).map_err(Arc::new))
    }

    fn identity(&self, path: &str) -> Option<String> {
        self.identities.get(path, || FileIncludes.identity(path))
    }

    /// Whether a question still has the same answer.
    pub fn holds(&self, probe: &Probe) -> bool {
        match probe {
            Probe::Contents(path, hash) => match self.read(path) {
                Ok(contents) => *hash == Some(contents.hash),
                Err(error) => hash.is_none() && error.kind() == ErrorKind::NotFound,
            },
            Probe::Identity(path, answer) => self.identity(path) == *answer,
            Probe::OtherCase(path, answer) => FileIncludes.other_case(path) == *answer,
        }
    }
}

/// The includes of one compilation, which notes all that it is asked.
pub struct Recorder<'s> {
    pub sources: &'s Sources,
    pub probes: Vec<Probe>,
}

impl Recorder<'_> {
    fn contents(&mut self, path: &str) -> io::Result<Arc<Contents>> {
        let contents = self.sources.read(path);
        self.probes.push(Probe::Contents(path.to_owned(), contents.as_ref().ok().map(|contents| contents.hash)));
        contents.map_err(|error| io::Error::new(error.kind(), error))
    }
}

impl Includes for Recorder<'_> {
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        Ok(self.contents(path)?.bytes.clone())
    }

    fn open(&mut self, path: &str) -> io::Result<SourceFile> {
        let contents = self.contents(path)?;
        let prepare = if self.sources.keeps_tokens { SourceFile::with_tokens } else { SourceFile::new };
        Ok(contents.file.get_or_init(|| prepare(path, &contents.bytes)).clone())
    }

    fn identity(&mut self, path: &str) -> Option<String> {
        let answer = self.sources.identity(path);
        self.probes.push(Probe::Identity(path.to_owned(), answer.clone()));
        answer
    }

    fn other_case(&mut self, path: &str) -> Option<String> {
        let answer = FileIncludes.other_case(path);
        self.probes.push(Probe::OtherCase(path.to_owned(), answer.clone()));
        answer
    }
}
