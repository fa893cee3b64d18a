//! The two formats that hold many permutations: `index.json`, and ShaderMake's blobs.

use super::job::Job;
use hlsl_mlir::Output;
use serde_json::json;

pub const FILE: &str = "index.json";
/// What stands around the entries. Each entry but the first begins with a comma.
pub const OPENING: &[u8] = b"{\"version\":1,\"shaders\":[\n";
pub const CLOSING: &[u8] = b"]}\n";

pub const BLOB_MAGIC: &[u8] = b"NVSP";

/// The line of `index.json` for a job, which gave an output in a file or else errors.
pub fn entry(is_first: bool, job: &Job, outcome: Result<(&str, &Output), &[String]>) -> String {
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
        Ok((file, _output)) => entry["file"] = file.into(),
        Err(errors) => entry["errors"] = errors.into(),
    }
    format!("{}{entry}\n", if is_first { "" } else { "," })
}

/// One permutation in a blob: the sizes of its defines and of its bytes, then both.
pub fn blob_entry(job: &Job, bytes: &[u8]) -> Vec<u8> {
    let sizes = [job.defines.len(), bytes.len()].map(|size| (size as u32).to_le_bytes());
    [sizes.as_flattened(), job.defines.as_bytes(), bytes].concat()
}
