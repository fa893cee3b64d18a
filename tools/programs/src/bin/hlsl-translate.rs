//! Translates between the IR and other formats.

fn main() -> std::process::ExitCode {
    hlsl_tools::hlsl_translate(hlsl_mlir::Extension::NONE)
}
