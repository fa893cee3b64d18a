//! `#include`: finding a file, and not reading it again when it is guarded.

use super::expand::spell;
use super::{Guard, OpenFile, Preprocessor};
use crate::source::File;
use crate::token::Token;
use crate::{Dependency, SourceFile, Span, Symbol};
use rustc_hash::FxHashMap;
use std::io::{self, ErrorKind};
use std::sync::Arc;

const INCLUDE_DEPTH: usize = 200;
/// Stops headers that include each other an exponential number of times.
const INCLUSIONS: usize = 1 << 16;

/// Where included files come from. The preprocessor does the search, and asks for each path at most once.
pub trait Includes {
    /// The bytes of a file. With [`ErrorKind::NotFound`] the search goes on; other errors are reported.
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>>;

    /// The file that the preprocessor reads. A host that compiles many shaders can keep it, and give clones.
    fn open(&mut self, path: &str) -> io::Result<SourceFile> {
        Ok(SourceFile::new(path, &self.read(path)?))
    }

    /// A name that all paths of one file share, for `#pragma once`. Without one, paths are compared after `.` and
    /// `..` have been resolved.
    fn identity(&mut self, _path: &str) -> Option<String> {
        None
    }

    /// The path of a file that differs from this one only in letter case. It is asked for when a search has failed.
    fn other_case(&mut self, _path: &str) -> Option<String> {
        None
    }
}

impl<F: FnMut(&str) -> io::Result<Vec<u8>>> Includes for F {
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        self(path)
    }
}

/// Finds no file.
pub struct NoIncludes;

impl Includes for NoIncludes {
    fn read(&mut self, _path: &str) -> io::Result<Vec<u8>> {
        Err(ErrorKind::NotFound.into())
    }
}

struct Header<'a> {
    file: Arc<File>,
    guard: Option<Symbol<'a>>,
    identity: Option<String>,
}

/// The files that have been read. The first is the main file.
pub(super) struct Headers<'a, 'p> {
    includes: &'p mut dyn Includes,
    list: Vec<Header<'a>>,
    by_path: FxHashMap<String, Option<usize>>,
    /// The identities of the files that have said `#pragma once`.
    once: Vec<String>,
    inclusions: usize,
}

impl<'p> Headers<'_, 'p> {
    pub(super) fn new(includes: &'p mut dyn Includes, main: Arc<File>) -> Self {
        let list = vec![Header { file: main, guard: None, identity: None }];
        Self { includes, list, by_path: FxHashMap::default(), once: Vec::new(), inclusions: 0 }
    }

    fn open(&mut self, path: &str) -> io::Result<Option<usize>> {
        if let Some(&known) = self.by_path.get(path) {
            return Ok(known);
        }
        let index = match self.includes.open(path) {
            Ok(SourceFile(file)) => {
                self.list.push(Header { file, guard: None, identity: None });
                Some(self.list.len() - 1)
            }
            Err(error) => match error.kind() {
                ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory => None,
                _ => return Err(error),
            },
        };
        self.by_path.insert(path.to_owned(), index);
        Ok(index)
    }

    fn identity(&mut self, index: usize) -> String {
        let Header { file, identity, .. } = &mut self.list[index];
        let find = || self.includes.identity(&file.name).unwrap_or_else(|| normalize(&file.name));
        identity.get_or_insert_with(find).clone()
    }

    pub(super) fn mark_once(&mut self, index: usize) {
        let identity = self.identity(index);
        self.once.push(identity);
    }

    fn is_marked_once(&mut self, index: usize) -> bool {
        !self.once.is_empty() && {
            let identity = self.identity(index);
            self.once.contains(&identity)
        }
    }
}

impl<'a> Preprocessor<'a, '_> {
    pub(super) fn include(&mut self, directive: Token<'a>) {
        let (name, span) = self.file.lexer.header_name().unwrap_or_else(|| {
            let line = self.line();
            (spell(&self.expand_list(&line)), line.first().unwrap_or(&directive).span)
        });
        self.file.lexer.rest_of_line();
        let Some(index) = self.find_header(&name, span).or_else(|| self.find_in_other_case(&name, span)) else {
            return self.stop(span, format!("'{}' file not found", name.trim_matches(['<', '>', '"'])));
        };
        let is_guarded = self.headers.list[index].guard.is_some_and(|guard| self.is_defined(guard));
        if !is_guarded && !self.headers.is_marked_once(index) {
            self.enter(self.headers.list[index].file.clone(), Some(index), span);
        }
    }

    pub(super) fn find_header(&mut self, spelling: &str, span: Span) -> Option<usize> {
        let paths = self.search_paths(spelling, span)?;
        self.open_first(paths, span)
    }

    /// Shaders from Windows spell their includes in any case.
    fn find_in_other_case(&mut self, spelling: &str, span: Span) -> Option<usize> {
        let paths = self.search_paths(spelling, span).filter(|_| !self.stopped)?;
        let path = paths.iter().find_map(|path| self.headers.includes.other_case(path))?;
        let message = format!("{spelling} differs in letter case from the file that exists, '{path}'");
        self.diagnostics.warning(span, "nonportable-include-path", message);
        self.open_first(vec![path], span)
    }

    fn open_first(&mut self, paths: Vec<String>, span: Span) -> Option<usize> {
        let found = paths.iter().find_map(|path| {
            self.headers.open(path).map_err(|error| format!("cannot read '{path}': {error}")).transpose()
        });
        let index = found?.map_err(|message| self.stop(span, message)).ok()?;
        if index > self.sources.dependencies.len() {
            let path = self.headers.list[index].file.name.clone();
            self.sources.dependencies.push(Dependency { path, depth: self.includers.len() });
        }
        Some(index)
    }

    /// The order is DXC's: for `"name"` the folders of the including files, innermost first, and then the `-I`
    /// folders; for `<name>` the `-I` folders first. The working folder comes last.
    fn search_paths(&mut self, spelling: &str, span: Span) -> Option<Vec<String>> {
        let inside = |open, close| spelling.strip_prefix(open)?.strip_suffix(close);
        let Some(name) = inside('"', '"').or(inside('<', '>')).filter(|name| !name.is_empty()) else {
            self.stop(span, "expected \"FILENAME\" or <FILENAME>");
            return None;
        };
        let name = name.replace('\\', "/");
        let mut folders: Vec<&str> = Vec::new();
        if !name.starts_with('/') && name.as_bytes().get(1) != Some(&b':') {
            let open_files = std::iter::once(&self.file).chain(self.includers.iter().rev());
            folders.extend(open_files.map(|open| folder_of(&open.file.name)));
            let at = if spelling.starts_with('<') { 0 } else { folders.len() };
            folders.splice(at..at, self.input.source_options.include_directories.iter().map(String::as_str));
        }
        folders.push("");
        Some(folders.into_iter().map(|folder| join(folder, &name)).collect())
    }

    pub(super) fn enter(&mut self, file: Arc<File>, header: Option<usize>, span: Span) {
        if self.includers.len() == INCLUDE_DEPTH {
            return self.stop(span, format!("#include is nested more than {INCLUDE_DEPTH} deep"));
        }
        self.headers.inclusions += 1;
        if self.headers.inclusions > INCLUSIONS {
            return self.stop(span, format!("files are included more than {INCLUSIONS} times"));
        }
        match self.sources.include(file.clone(), span) {
            Some(base) => self.includers.push(std::mem::replace(&mut self.file, OpenFile::new(file, base, header))),
            None => self.stop(span, too_much_source()),
        }
    }

    /// Returns to the including file, unless the main file has ended.
    pub(super) fn leave_file(&mut self) -> bool {
        if let Some(conditional) = self.file.conditionals.pop() {
            self.error(conditional.span, "unterminated conditional directive");
        }
        if let (Guard::Closed(guard), Some(index)) = (self.file.guard, self.file.header) {
            self.headers.list[index].guard = Some(guard);
        }
        self.includers.pop().map(|includer| self.file = includer).is_some()
    }
}

pub(super) fn too_much_source() -> String {
    format!("the source and its includes have more than {} MiB", crate::source::MOST_BYTES >> 20)
}

fn folder_of(path: &str) -> &str {
    path.rfind(['/', '\\']).map_or("", |separator| &path[..=separator])
}

fn join(folder: &str, name: &str) -> String {
    let separator = if folder.is_empty() || folder.ends_with(['/', '\\']) { "" } else { "/" };
    [folder, separator, name].concat()
}

fn normalize(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => parts.truncate(parts.len() - 1),
            _ => parts.push(part),
        }
    }
    [if path.starts_with('/') { "/" } else { "" }, &parts.join("/")].concat()
}
