//! The compiler, with DXC's command line.

#![cfg_attr(all(target_os = "linux", target_env = "gnu", not(test)), no_main)]

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod process;

fn main() -> std::process::ExitCode {
    hlsl_tools::hlslc(hlsl_mlir::Extension::NONE)
}
