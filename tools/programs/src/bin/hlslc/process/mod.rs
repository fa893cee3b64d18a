//! What is right only for a process that compiles and exits, on GNU/Linux. The libraries do none of it.

#![allow(unsafe_code)]

#[cfg(feature = "allocator")]
mod allocator;

/// Stands in for Rust's runtime, which reads `/proc/self/maps` to find the guard page of a stack that the compiler does
/// not run on. Nothing is buffered at the end, so LLVM's static destructors are left out too.
#[cfg(not(test))]
#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    /// What the runtime exits with after a panic.
    const PANICKED: i32 = 101;
    // Writing to a closed pipe is then an error, and not the end.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
    let outcome = std::panic::catch_unwind(crate::main);
    unsafe { libc::_exit(outcome.map_or(PANICKED, |code| (code != std::process::ExitCode::SUCCESS).into())) }
}
