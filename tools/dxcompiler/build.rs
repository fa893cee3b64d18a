//! How the library is linked on GNU/Linux.

#[path = "../static_runtime.rs"]
mod static_runtime;

fn main() {
    if static_runtime::link().is_some() {
        // LLVM's static data is never freed, so a host that loaded the library again and again would grow.
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libdxcompiler.so,-z,nodelete");
    }
}
