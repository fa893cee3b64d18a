//! Runs the LLVM module of a DXIL shader on this machine, with `lli`. The shader has one thread, and accesses nothing
//! but single words of a `StructuredBuffer<uint>` and an `RWStructuredBuffer<uint>`.

use hlsl_ir::Printing;
use hlsl_mlir::translate::{self, Format};
use hlsl_mlir::{Extension, Source};
use hlsl_pass_graph::Lowering;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

/// A shader declares only those of these types that it uses.
const TYPES: &str = "%dx.types.Handle = type { ptr }\n%dx.types.ResRet.i32 = type { i32, i32, i32, i32, i32 }";

/// The DXIL operations that such a shader calls, and a start that prints what it wrote.
const RUNTIME: &str = r#"
@format = constant [4 x i8] c"%u \00"
declare i32 @printf(ptr, ...)

define %dx.types.Handle @dx.op.createHandle(i32, i8 %class, i32, i32, i1) {
  %is_input = icmp eq i8 %class, 0
  %buffer = select i1 %is_input, ptr @input, ptr @output
  %handle = insertvalue %dx.types.Handle undef, ptr %buffer, 0
  ret %dx.types.Handle %handle
}
define ptr @word(%dx.types.Handle %handle, i32 %index) {
  %buffer = extractvalue %dx.types.Handle %handle, 0
  %word = getelementptr i32, ptr %buffer, i32 %index
  ret ptr %word
}
define %dx.types.ResRet.i32 @dx.op.rawBufferLoad.i32(i32, %dx.types.Handle %handle, i32 %index, i32, i8, i32) {
  %word = call ptr @word(%dx.types.Handle %handle, i32 %index)
  %value = load i32, ptr %word
  %result = insertvalue %dx.types.ResRet.i32 undef, i32 %value, 0
  ret %dx.types.ResRet.i32 %result
}
define void @dx.op.rawBufferStore.i32(i32, %dx.types.Handle %handle, i32 %index, i32,
                                      i32 %value, i32, i32, i32, i8, i32) {
  %word = call ptr @word(%dx.types.Handle %handle, i32 %index)
  store i32 %value, ptr %word
  ret void
}
define i32 @start() {
  call void @main()
  br label %print
print:
  %index = phi i32 [0, %0], [%next, %print]
  %word = getelementptr i32, ptr @output, i32 %index
  %value = load i32, ptr %word
  call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  %next = add i32 %index, 1
  %more = icmp ult i32 %next, OUTPUTS
  br i1 %more, label %print, label %end
end:
  ret i32 0
}
"#;

/// Gives the first `outputs` words of the writable buffer.
pub fn run(shader: &str, flags: &str, inputs: &[u32], outputs: usize) -> Vec<String> {
    let lowered = crate::lower(shader, flags, Lowering::Dx).module().print(Printing::Bytecode);
    let lowered = Source { name: "lowered", contents: &lowered };
    let exported = translate::from_ir(lowered, Extension::NONE, Format::Llvm).unwrap().bytes;
    let is_kept = |line: &&str| !["target ", "declare ", "%dx.types."].iter().any(|start| line.starts_with(start));
    let kept: Vec<_> = str::from_utf8(&exported).unwrap().lines().filter(is_kept).collect();
    let words: Vec<_> = inputs.iter().map(|word| format!("i32 {word}")).collect();
    let module = format!(
        "{TYPES}\n{}\n@input = global [{} x i32] [{}]\n@output = global [{outputs} x i32] zeroinitializer\n{}",
        kept.join("\n"),
        words.len(),
        words.join(", "),
        RUNTIME.replace("OUTPUTS", &outputs.to_string()),
    );

    let llvm = Path::new(option_env!("MLIR_SYS_220_PREFIX").unwrap_or("/usr/lib/llvm-22"));
    let mut command = Command::new(llvm.join("bin/lli"));
    command.args(["-O0", "--entry-function=start"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut lli = command.spawn().expect("LLVM's lli is installed");
    lli.stdin.take().unwrap().write_all(module.as_bytes()).unwrap();
    let finished = lli.wait_with_output().unwrap();
    assert!(finished.status.success(), "lli failed on\n{module}");
    str::from_utf8(&finished.stdout).unwrap().split_whitespace().map(str::to_owned).collect()
}
