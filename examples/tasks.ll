; The offloaded tasks of one kernel, as a compiler in the style of Taichi writes them: all fields lie in one root buffer,
; the arguments come in a constant buffer, and each parallel loop is a task whose threads stride over its range.
;
;   for i in range(n):         x[i] = i * scale
;   for i in range(1, n - 1):  y[i] = x[i - 1] + x[i] + x[i + 1]
;   for i in range(n):         total += y[i]

target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-pc-shadermodel6.6-library"

%Arguments = type <{ i32, float }>
%Cell = type { float, float }
%Root = type { float, [1024 x %Cell] }

@root.name = private constant [5 x i8] c"Root\00"
@arguments.name = private constant [10 x i8] c"Arguments\00"
@partial = internal addrspace(3) global [4 x float] undef

define internal ptr @root() {
  %handle = call target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @root.name)
  %start = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i8, 1, 0) %handle, i32 0)
  ret ptr %start
}

define internal ptr @field(i32 %index, i1 %is_y) {
  %root = call ptr @root()
  %x = getelementptr %Root, ptr %root, i32 0, i32 1, i32 %index, i32 0
  %y = getelementptr %Root, ptr %root, i32 0, i32 1, i32 %index, i32 1
  %field = select i1 %is_y, ptr %y, ptr %x
  ret ptr %field
}

define internal %Arguments @arguments() {
  %handle = call target("dx.CBuffer", %Arguments) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @arguments.name)
  %row = call { i32, i32, i32, i32 } @llvm.dx.resource.load.cbufferrow.4(target("dx.CBuffer", %Arguments) %handle, i32 0)
  %n = extractvalue { i32, i32, i32, i32 } %row, 0
  %bits = extractvalue { i32, i32, i32, i32 } %row, 1
  %scale = bitcast i32 %bits to float
  %half = insertvalue %Arguments poison, i32 %n, 0
  %whole = insertvalue %Arguments %half, float %scale, 1
  ret %Arguments %whole
}

define void @fill() #0 {
entry:
  %arguments = call %Arguments @arguments()
  %n = extractvalue %Arguments %arguments, 0
  %scale = extractvalue %Arguments %arguments, 1
  %thread = call i32 @llvm.dx.thread.id(i32 0)
  br label %test
test:
  %i = phi i32 [ %thread, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %real = sitofp i32 %i to float
  %value = fmul float %real, %scale
  %x = call ptr @field(i32 %i, i1 false)
  store float %value, ptr %x
  %next = add i32 %i, 4
  br label %test
done:
  ret void
}

define void @smooth() #0 {
entry:
  %arguments = call %Arguments @arguments()
  %n = extractvalue %Arguments %arguments, 0
  %last = sub i32 %n, 1
  %thread = call i32 @llvm.dx.thread.id(i32 0)
  %first = add i32 %thread, 1
  br label %test
test:
  %i = phi i32 [ %first, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %last
  br i1 %more, label %body, label %done
body:
  %here = call ptr @field(i32 %i, i1 false)
  %before = getelementptr %Cell, ptr %here, i32 -1
  %after = getelementptr %Cell, ptr %here, i32 1
  %a = load float, ptr %before
  %b = load float, ptr %here
  %c = load float, ptr %after
  %ab = fadd float %a, %b
  %sum = fadd float %ab, %c
  %y = call ptr @field(i32 %i, i1 true)
  store float %sum, ptr %y
  %next = add i32 %i, 4
  br label %test
done:
  ret void
}

define void @reduce() #0 {
entry:
  %arguments = call %Arguments @arguments()
  %n = extractvalue %Arguments %arguments, 0
  %thread = call i32 @llvm.dx.thread.id(i32 0)
  br label %test
test:
  %i = phi i32 [ %thread, %entry ], [ %next, %body ]
  %own = phi float [ 0.0, %entry ], [ %sum, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %share
body:
  %y = call ptr @field(i32 %i, i1 true)
  %value = load float, ptr %y
  %sum = fadd float %own, %value
  %next = add i32 %i, 4
  br label %test
share:
  %slot = getelementptr float, ptr addrspace(3) @partial, i32 %thread
  store float %own, ptr addrspace(3) %slot
  call void @llvm.dx.group.memory.barrier.with.group.sync()
  %leads = icmp eq i32 %thread, 0
  br i1 %leads, label %publish, label %done
publish:
  %parts = load <4 x float>, ptr addrspace(3) @partial
  %group = call float @llvm.vector.reduce.fadd(float 0.0, <4 x float> %parts)
  %total = call ptr @root()
  atomicrmw fadd ptr %total, float %group monotonic
  br label %done
done:
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" }
