//! Makes `WaveActiveSum` treat a whole thread group as one wave, so that it runs on a device without wave operations.

mod dialect;
mod lower;
mod raise;

use hlsl_mlir::Extension;
use hlsl_pass_graph::{Fact, Pass};

const RAISED: Fact = Fact::Custom("group.raised");
const LOWERED: Fact = Fact::Custom("group.lowered");

const PASSES: &[Pass] = &[
    Pass::new("group-raise-sums", "Make wave sums into group sums", raise::run)
        .needs(&[Fact::Simplified])
        .establishes(&[RAISED]),
    Pass::new("group-lower-sums", "Compute group sums in group-shared memory", lower::run)
        .needs(&[RAISED])
        .establishes(&[LOWERED])
        .precedes(&[Fact::Resource]),
];

pub static EXTENSION: Extension = Extension::new(PASSES).with_dialects(&[&dialect::DIALECT]);
