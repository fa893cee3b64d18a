//! Compiles the shaders into `OUT_DIR`. The compiler is `$HLSLC`, or else the `hlslc` on the path.

use std::process::Command;
use std::{env, fs};

fn main() {
    let folder = env::var("OUT_DIR").expect("Cargo names a folder");
    let rule = format!("{folder}/shaders.d");
    let compiler = env::var("HLSLC").unwrap_or_else(|_| "hlslc".to_owned());
    let status = Command::new(compiler)
        .args(["--batch", "shaders/shaders.cfg", "--targets", "dxil,spirv", "--out-dir", &folder, "-MF", &rule])
        .args(["--jobs", &env::var("NUM_JOBS").expect("Cargo gives a number")])
        .status();
    assert!(status.expect("hlslc can be started").success(), "the shaders have errors");

    // The rule has one file on each line.
    let rule = fs::read_to_string(rule).expect("hlslc has written it");
    for line in rule.split_once(": ").expect("the rule has a target").1.lines() {
        println!("cargo::rerun-if-changed={}", line.trim_end_matches('\\').trim().replace("\\ ", " "));
    }
    println!("cargo::rerun-if-env-changed=HLSLC");
}
