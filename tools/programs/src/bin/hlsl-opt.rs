//! Runs passes on IR, as `mlir-opt` does.

fn main() -> std::process::ExitCode {
    hlsl_tools::hlsl_opt(hlsl_mlir::Extension::NONE)
}
