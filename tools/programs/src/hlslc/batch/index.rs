//! The two formats that hold many permutations: `index.json`, and ShaderMake's blobs.

use super::job::Job;
use super::spool::Piece;
use serde_json::json;

pub const FILE: &str = "index.json";
/// What stands around the shaders and the reflections.
pub const OPENING: &[u8] = b"{\"version\":1,\"shaders\":[\n";
pub const MIDDLE: &[u8] = b"],\"reflections\":{\n";
pub const CLOSING: &[u8] = b"}}\n";

pub const BLOB_MAGIC: &[u8] = b"NVSP";

/// The line of `index.json` for a job, which gave a file with the name of its reflection, or else errors.
pub fn entry(job: &Job, outcome: Result<(&str, Option<u64>), &[String]>) -> String {
    let (source, options) = (&job.settings.source, &job.settings.options);
    let mut entry = json!({
        "source": job.source,
        "line": job.line,
        "target": options.target,
        "profile": options.profile,
        "entry_point": source.entry_point,
        "defines": job.defines,
    });
    match outcome {
        Ok((file, reflection)) => {
            entry["file"] = file.into();
            entry["reflection"] = reflection.map(|name| format!("{name:016x}")).into();
        }
        Err(errors) => entry["errors"] = errors.into(),
    }
    format!(",{entry}\n")
}

/// The line for a reflection, which many jobs may share.
pub fn reflection(name: u64, json: &str) -> String {
    format!(",\"{name:016x}\":{json}\n")
}

/// Those lines, without the comma that begins the first.
pub fn list(lines: impl Iterator<Item = Piece>) -> impl Iterator<Item = Piece> {
    lines.filter(|line| line.length > 0).enumerate().map(|(place, line)| line.skip((place == 0).into()))
}

/// One permutation in a blob: the sizes of its defines and of its bytes, then both.
pub fn blob_entry(job: &Job, bytes: &[u8]) -> Vec<u8> {
    let sizes = [job.defines.len(), bytes.len()].map(|size| (size as u32).to_le_bytes());
    [sizes.as_flattened(), job.defines.as_bytes(), bytes].concat()
}
