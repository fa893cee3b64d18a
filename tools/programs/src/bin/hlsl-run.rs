//! Compiles shaders, runs them on Vulkan, and prints or saves what they wrote.

fn main() -> std::process::ExitCode {
    hlsl_tools::hlsl_run(hlsl_mlir::Extension::NONE)
}
