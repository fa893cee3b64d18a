fn main() -> std::process::ExitCode {
    hlsl_tools::hlsl_opt(group_sum::EXTENSION)
}
