fn main() -> std::process::ExitCode {
    hlsl_tools::hlslc(group_sum::EXTENSION)
}
