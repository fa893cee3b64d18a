//! The cache of compilations. It has two kinds of entry, and the hash of this program is part of both names.
//!
//! - A *request* is named by the settings and the source. It lists what the compilation asked of the file system, and
//!   leads to a program. If all the answers still hold, nothing is compiled.
//! - A *program* is named by the IR that the front end gave, and holds the output. Requests that differ only in what
//!   the entry point does not reach share one.

mod sources;
mod store;

pub use store::key;

use crate::program::Failure;
use hlsl_mlir::host::compile_unless_known;
use hlsl_mlir::{Dependency, Diagnostic, Error, Output, Settings, Source};
use serde::{Deserialize, Serialize};
use sources::{Probe, Recorder, Sources};
use std::collections::HashSet;
use std::path::Path;
use std::sync::{Condvar, Mutex};
use std::{env, fs, io};
use store::{Key, Store};

#[derive(Serialize, Deserialize)]
struct Request {
    probes: Vec<Probe>,
    program: Key,
    warnings: Vec<Diagnostic>,
    dependencies: Vec<Dependency>,
}

impl Request {
    fn attach(self, mut program: Program) -> Program {
        (program.output.warnings, program.output.dependencies) = (self.warnings, self.dependencies);
        program
    }
}

/// What a compilation gave.
#[derive(Serialize, Deserialize)]
pub struct Program {
    pub output: Output,
    /// As JSON, if the process that compiled it wanted that.
    pub reflection: Option<String>,
}

/// How much work an output took.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Compiled,
    /// The front end ran, and gave a program that was known.
    SameProgram,
    Unchanged,
}

pub struct Cache {
    store: Store,
    compiler: Key,
    pub sources: Sources,
    is_for_batch: bool,
    /// The programs that threads are compiling now.
    claimed: Mutex<HashSet<Key>>,
    released: Condvar,
}

/// The right to compile a program. Other threads that want it wait, and then find it stored.
struct Claim<'c>(&'c Cache, Key);

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.claimed.lock().expect("no holder panics").remove(&self.1);
        self.0.released.notify_all();
    }
}

/// The hash of this program's file. It is stored by the file's place, size and time, since it takes longer than a shader.
fn identify_compiler(store: &Store) -> io::Result<Key> {
    let path = env::current_exe()?;
    let metadata = fs::metadata(&path)?;
    let name = key(&[format!("{path:?} {} {:?}", metadata.len(), metadata.modified()?).as_bytes()]);
    if let Some(known) = store.get(&name) {
        return Ok(known);
    }
    let hash = blake3::Hasher::new().update_reader(fs::File::open(path)?)?.finalize().into();
    store.put(&name, &hash);
    Ok(hash)
}

impl Cache {
    /// A batch keeps the tokens of its headers, and the reflection of its programs.
    pub fn open(folder: &Path, limit: u64, is_for_batch: bool) -> Result<Self, Failure> {
        let opened = Store::open(folder, limit).and_then(|store| Ok((identify_compiler(&store)?, store)));
        let (compiler, store) = opened.map_err(|error| Failure::of_file("use the cache", folder, &error))?;
        Ok(Self {
            store,
            compiler,
            sources: Sources::new(is_for_batch),
            is_for_batch,
            claimed: Mutex::default(),
            released: Condvar::new(),
        })
    }

    /// Gives what [`hlsl_mlir::compile`] would. `hash` is that of the source's contents.
    pub fn compile(&self, source: Source<'_>, hash: &Key, settings: &Settings) -> Result<(Program, Origin), Error> {
        let name = key(&[&self.compiler, format!("{settings:?}").as_bytes(), source.name.as_bytes(), hash]);
        if let Some(program) = self.answer(&name) {
            return Ok((program, Origin::Unchanged));
        }
        let mut includes = Recorder { sources: &self.sources, probes: Vec::new() };
        let (mut claim, mut origin, mut reflection) = (None, Origin::Compiled, None);
        let mut output = compile_unless_known(source, settings, &mut includes, &mut |fingerprint| {
            let Claim(_, name) = claim.insert(self.claim(key(&[&self.compiler, fingerprint])));
            let known: Program = self.store.get(name)?;
            (origin, reflection) = (Origin::SameProgram, known.reflection);
            Some(known.output)
        })?;
        let (warnings, dependencies) = (std::mem::take(&mut output.warnings), std::mem::take(&mut output.dependencies));
        // A root signature has no IR, so its name is made from its bytes.
        let program_name = claim.as_ref().map_or_else(|| key(&[&output.bytes, &self.compiler]), |claim| claim.1);
        let program = self.complete(Program { output, reflection });
        if origin == Origin::Compiled {
            self.store.put(&program_name, &program);
        }
        drop(claim);
        let request = Request { probes: includes.probes, program: program_name, warnings, dependencies };
        self.store.put(&name, &request);
        Ok((request.attach(program), origin))
    }

    fn answer(&self, name: &Key) -> Option<Program> {
        let request: Request = self.store.get(name)?;
        let is_current = request.probes.iter().all(|probe| self.sources.holds(probe));
        let program = is_current.then(|| self.store.get(&request.program))??;
        Some(request.attach(self.complete(program)))
    }

    fn complete(&self, mut program: Program) -> Program {
        if self.is_for_batch && program.reflection.is_none() {
            program.reflection = program.output.reflection().ok().and_then(|it| serde_json::to_string(&it).ok());
        }
        program
    }

    fn claim(&self, program: Key) -> Claim<'_> {
        let claimed = self.claimed.lock().expect("no holder panics");
        drop(self.released.wait_while(claimed, |claimed| !claimed.insert(program)));
        Claim(self, program)
    }
}
