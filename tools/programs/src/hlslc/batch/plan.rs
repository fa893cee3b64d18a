//! The check of all jobs before any is compiled.

use super::config::Mistake;
use super::{Batch, index};
use crate::files;
use crate::hlslc::cache::key;
use crate::program::{Failure, report};
use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Plan {
    /// The jobs that only say again what an earlier one said.
    pub repeated: BTreeSet<usize>,
    /// The folders of the outputs, within the output folder.
    pub folders: BTreeSet<PathBuf>,
    /// With `--blobs`, the jobs of each.
    pub blobs: BTreeMap<String, Vec<usize>>,
}

/// Reports the first mistake of each line.
pub fn refuse(path: &str, mut mistakes: Vec<Mistake>) -> Failure {
    mistakes.sort_by_key(|mistake| mistake.0);
    mistakes.dedup_by_key(|mistake| mistake.0);
    mistakes.iter().for_each(|(line, message)| report(format_args!("{path}:{line}: error: {message}")));
    Failure::Reported
}

impl Plan {
    pub fn new(batch: &Batch<'_>) -> Result<Self, Vec<Mistake>> {
        let mut plan = Self { folders: BTreeSet::from([PathBuf::new()]), ..Self::default() };
        let (mut owners, mut mistakes) = (HashMap::new(), Vec::<Mistake>::new());
        for index in 0..batch.job_count() {
            let mistake = plan.add(batch, index, &mut owners).err();
            mistakes.extend(mistake.filter(|new| mistakes.last().is_none_or(|last| last.0 != new.0)));
        }
        for (name, jobs) in &plan.blobs {
            let Some(&plain) = owners.get(&short_hash(name)) else { continue };
            let (line, other) = (batch.checked_job(plain).line, batch.checked_job(jobs[0]).line);
            mistakes
                .push((line, format!("this has no defines, so it would replace the blob '{name}' of line {other}")));
        }
        if mistakes.is_empty() { Ok(plan) } else { Err(mistakes) }
    }

    /// `owners` has the job that writes each file.
    fn add(&mut self, batch: &Batch<'_>, index: usize, owners: &mut HashMap<u64, usize>) -> Result<(), Mistake> {
        let job = batch.job(index)?;
        let is_in_blob = batch.request.blobs && !job.defines.is_empty();
        let written = if is_in_blob { &job.blob } else { &job.file };
        if written == index::FILE || files::is_same(&batch.folder.join(written), job.source.as_ref()) {
            return Err((job.line, format!("the output '{written}' would replace the index or its own source")));
        }
        match owners.entry(short_hash(&job.file)) {
            Entry::Vacant(place) => _ = place.insert(index),
            Entry::Occupied(owner) => {
                let earlier = batch.checked_job(*owner.get());
                if (&earlier.source, &earlier.settings) != (&job.source, &job.settings) {
                    let advice = "-s or -o tells them apart";
                    return Err((
                        job.line,
                        format!("'{}' is also written by line {}; {advice}", job.file, earlier.line),
                    ));
                }
                self.repeated.insert(index);
                return Ok(());
            }
        }
        self.folders.extend(Path::new(&job.file).parent().map(Path::to_owned));
        if is_in_blob {
            self.blobs.entry(job.blob).or_default().push(index);
        }
        Ok(())
    }
}

pub fn short_hash(text: &str) -> u64 {
    u64::from_be_bytes(*key(&[text.as_bytes()]).first_chunk().expect("a key is longer"))
}
