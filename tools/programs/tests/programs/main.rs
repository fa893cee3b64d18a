//! The programs as their users run them, where lit cannot tell enough: exit statuses, files and pictures.

mod batches;
mod caches;
mod diagnostics;
mod errors;
mod inputs;
mod limits;
mod outputs;
mod pictures;
mod support;
