//! `--batch`: every permutation of a ShaderMake configuration, on all cores. `docs/building-many.md` describes it.

mod config;
mod index;
mod job;
mod plan;
mod report;
mod spool;

use crate::files::{self, STANDARD_STREAM};
use crate::hlslc::cache::{Cache, Origin, Program};
use crate::program::{Failure, render_diagnostic};
use config::Config;
use hlsl_mlir::command_line::{BatchRequest, CommandLine, FlagDescription};
use hlsl_mlir::language::Target;
use hlsl_mlir::{Diagnostic, Source};
use job::Job;
use plan::Plan;
use report::Report;
use spool::{Piece, Spool};
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

/// Where the cache is in the output folder, unless `--cache` names another.
const OWN_CACHE: &str = ".cache";

/// What is asked for.
struct Batch<'c> {
    /// Of the configuration.
    path: &'c str,
    request: &'c BatchRequest,
    /// Of the outputs.
    folder: &'c Path,
    config: Config,
    targets: Vec<Target>,
    /// Those of the command line that apply to each job.
    flags: Vec<String>,
    extension: hlsl_mlir::Extension,
}

/// What the threads share.
struct Build<'b> {
    batch: &'b Batch<'b>,
    plan: Plan,
    cache: Cache,
    spool: Spool,
    next: AtomicUsize,
    results: Mutex<Results>,
}

struct Results {
    report: Report,
    /// For each job, its entry in the index and its entry in a blob. What it lacks is empty.
    pieces: Vec<[Piece; 2]>,
    /// Each distinct one, by its name in the index.
    reflections: BTreeMap<u64, Piece>,
    dependencies: BTreeSet<String>,
    /// Why a job has no entry, so that the index would be incomplete.
    lost: Option<Failure>,
}

/// Why a job has no output.
enum Fault {
    Shader(hlsl_mlir::Error),
    File(Failure),
}

impl Fault {
    fn texts(&self, render: impl Fn(&Diagnostic) -> String) -> Vec<String> {
        match self {
            Self::Shader(error) => error.diagnostics.iter().map(render).collect(),
            Self::File(failure) => vec![failure.to_string()],
        }
    }
}

pub fn run(command: &CommandLine, path: &str, arguments: &[String]) -> Result<(), Failure> {
    let batch = Batch::read(command, path, arguments)?;
    let Batch { request, folder, .. } = batch;
    let plan = Plan::new(&batch).map_err(|mistakes| plan::refuse(path, mistakes))?;
    plan.folders.iter().try_for_each(|inner| files::create_folder(&folder.join(inner)))?;

    let cache_folder = command.cache.folder.as_ref().map_or_else(|| folder.join(OWN_CACHE), PathBuf::from);
    let cache = Cache::open(&cache_folder, command.cache.size, true)?;
    let spool =
        Spool::beside(&folder.join(index::FILE)).map_err(|error| Failure::of_file("write in", folder, &error))?;
    let report = Report::new(batch.job_count() - plan.repeated.len());
    let results = Results {
        report,
        pieces: vec![Default::default(); batch.job_count()],
        reflections: BTreeMap::new(),
        dependencies: BTreeSet::new(),
        lost: None,
    };
    let build = Build { batch: &batch, plan, cache, spool, next: AtomicUsize::new(0), results: Mutex::new(results) };

    let threads = request.jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from);
    std::thread::scope(|scope| {
        // Where a thread cannot be had, the others do its share.
        for _ in 1..threads.min(batch.job_count()) {
            drop(std::thread::Builder::new().spawn_scoped(scope, || build.work()));
        }
        build.work();
    });
    build.finish(command.files.dependencies.as_deref())
}

impl<'c> Batch<'c> {
    fn read(command: &'c CommandLine, path: &'c str, arguments: &[String]) -> Result<Self, Failure> {
        let request = &command.batch;
        let folder = Path::new(request.folder.as_deref().ok_or_else(|| Failure::new("--batch needs --out-dir"))?);
        let is_defined = |name: &str| command.settings.source.defines.iter().any(|define| define.0 == name);
        let config = Config::parse(&hlsl_mlir::host::decode(&files::read(path)?.contents), is_defined);
        let config = config.map_err(|mistakes| plan::refuse(path, mistakes))?;
        let targets =
            if request.targets.is_empty() { vec![command.settings.options.target] } else { request.targets.clone() };
        if request.extension.is_some() && targets.len() > 1 {
            return Err(Failure::new("--out-ext would give both targets the same files"));
        }
        let is_own =
            |flag: &FlagDescription| flag.group == BatchRequest::GROUP || ["MF", "spirv"].contains(&flag.names[0]);
        let flags = CommandLine::flags()
            .filter(is_own)
            .fold(arguments.to_vec(), |rest, flag| CommandLine::without(flag.names[0], rest));
        Ok(Self { path, request, folder, config, targets, flags, extension: command.settings.extension })
    }

    /// Once the plan has checked them all.
    fn checked_job(&self, index: usize) -> Job {
        self.job(index).unwrap_or_else(|(line, message)| panic!("line {line} was checked, but {message}"))
    }
}

impl Build<'_> {
    fn work(&self) {
        let indices = std::iter::repeat_with(|| self.next.fetch_add(1, Ordering::Relaxed));
        let indices = indices.take_while(|&index| index < self.batch.job_count());
        // One stack serves all of a thread's compilations, whose pages are then touched only once.
        hlsl_mlir::host::on_large_stack(|| {
            indices.filter(|index| !self.plan.repeated.contains(index)).for_each(|index| self.run_job(index));
        });
    }

    fn run_job(&self, index: usize) {
        let (job, start) = (self.batch.checked_job(index), Instant::now());
        let outcome = self.compile(&job).and_then(|(program, origin)| {
            Ok((self.deliver(&job, &program).map_err(Fault::File)?, program.output, origin))
        });
        let mut results = self.results.lock().expect("no job panics");
        match outcome {
            Ok((pieces, output, origin)) => {
                results.pieces[index] = pieces;
                results.dependencies.extend(output.dependencies.into_iter().map(|dependency| dependency.path));
                let warnings = output.warnings.iter().map(render_diagnostic).collect();
                results.report.add(index, Some(origin), start.elapsed(), warnings);
            }
            Err(fault) => {
                // The index is the same whether or not a terminal gets colours.
                match self.spool(index::entry(&job, Err(&fault.texts(Diagnostic::to_string))).as_bytes()) {
                    Ok(entry) => results.pieces[index][0] = entry,
                    Err(failure) => results.lost = Some(failure),
                }
                results.report.add(index, None, start.elapsed(), fault.texts(render_diagnostic));
            }
        }
        results.dependencies.insert(job.source);
    }

    fn compile(&self, job: &Job) -> Result<(Program, Origin), Fault> {
        let contents = self.cache.sources.read(&job.source);
        let contents = contents.map_err(|error| Fault::File(Failure::of_file("read", &job.source, &error)))?;
        let source = Source { name: &job.source, contents: &contents.bytes };
        self.cache.compile(source, &contents.hash, &job.settings).map_err(Fault::Shader)
    }

    /// Writes the files of a job, and spools its parts of the index and of a blob.
    fn deliver(&self, job: &Job, Program { output, reflection }: &Program) -> Result<[Piece; 2], Failure> {
        if let Some((path, pdb)) = crate::hlslc::outputs::pdb_path(&job.settings, output).zip(output.pdb.as_ref()) {
            files::update(path.as_ref(), || &*pdb.bytes)?;
        }
        let (file, bytes) = if self.batch.request.blobs && !job.defines.is_empty() {
            (&job.blob, self.spool(&index::blob_entry(job, &output.bytes))?)
        } else {
            files::update(&self.batch.folder.join(&job.file), || &*output.bytes)?;
            (&job.file, Piece::default())
        };
        let reflection = reflection.as_deref().map(|json| self.add_reflection(json)).transpose()?;
        Ok([self.spool(index::entry(job, Ok((file, reflection))).as_bytes())?, bytes])
    }

    fn add_reflection(&self, json: &str) -> Result<u64, Failure> {
        let name = plan::short_hash(json);
        if let Entry::Vacant(place) = self.results.lock().expect("no job panics").reflections.entry(name) {
            place.insert(self.spool(index::reflection(name, json).as_bytes())?);
        }
        Ok(name)
    }

    fn spool(&self, bytes: &[u8]) -> Result<Piece, Failure> {
        self.spool.push(bytes).map_err(|error| Failure::of_file("write in", self.batch.folder, &error))
    }

    /// Writes what depends on many jobs. A blob of which a permutation has failed stays as it was.
    fn finish(self, dependency_file: Option<&str>) -> Result<(), Failure> {
        let Results { report, pieces, reflections, dependencies, lost } =
            self.results.into_inner().expect("no job panics");
        let summary = report.finish(self.batch.path, |index| self.batch.checked_job(index));
        for (name, jobs) in &self.plan.blobs {
            let entries = || jobs.iter().map(|&index| pieces[index][1]);
            if entries().all(|piece| piece.length > 0) {
                files::update(&self.batch.folder.join(name), || self.spool.read(index::BLOB_MAGIC, entries()))?;
            }
        }
        lost.map_or(Ok(()), Err)?;
        // Build systems take the index for the output, so it is always renewed.
        let index = self.batch.folder.join(index::FILE);
        let shaders = self.spool.read(index::OPENING, index::list(pieces.iter().map(|pieces| pieces[0])));
        let reflections = self.spool.read(index::MIDDLE, index::list(reflections.into_values()));
        files::write_from(&index, shaders.chain(reflections).chain(index::CLOSING))?;
        if let Some(path) = dependency_file {
            let sources =
                Vec::from_iter(std::iter::once(self.batch.path).chain(dependencies.iter().map(String::as_str)));
            let rule = hlsl_mlir::host::make_rule(&index.to_string_lossy(), sources.iter().copied());
            files::write_together(&[(path, rule)], &sources)?;
        }
        files::write(STANDARD_STREAM, summary.as_bytes())?;
        if report.failed == 0 { Ok(()) } else { Err(Failure::Reported) }
    }
}
