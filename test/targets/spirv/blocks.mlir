// RUN: hlsl-translate --export-spirv %s -o %t && spirv-val --target-env vulkan1.0 %t && spirv-dis %t | FileCheck %s

// Regions become blocks, and joins become phis. A plain module needs one capability and no extension.

// CHECK:      OpCapability Shader
// CHECK-NEXT: OpMemoryModel Logical GLSL450
// CHECK-NEXT: OpEntryPoint GLCompute %main "main"{{$}}
// CHECK-NEXT: OpExecutionMode %main LocalSize 1 1 1
spirv.GlobalVariable @total storage(Workgroup) : ui32
spirv.EntryPoint @main name("main") model("GLCompute") modes([["LocalSize", 1, 1, 1]]) interface(["total"])

// CHECK:      %main = OpFunction
// CHECK-NEXT: %[[ENTRY:.*]] = OpLabel
// CHECK-NEXT: OpVariable
// CHECK-NEXT: OpBranch %[[HEADER:.*]]
// CHECK-NEXT: %[[HEADER]] = OpLabel
// CHECK-NEXT: %[[I:.*]] = OpPhi %uint %uint_0 %[[ENTRY]] %[[NEXT:[0-9]+]] %[[STEP:[0-9]+]]
// CHECK-NEXT: OpLoopMerge %[[MERGE:[0-9]+]] %[[STEP]] DontUnroll
// A conditional exit has no selection of its own.
// CHECK:      %[[DONE:.*]] = OpIEqual
// CHECK-NEXT: OpBranchConditional %[[DONE]] %[[MERGE]]
// CHECK:      %[[STEP]] = OpLabel
// CHECK-NEXT: %[[NEXT]] = OpIAdd %uint %[[I]] %uint_1
// One way into a join needs no phi.
// CHECK:      %[[MERGE]] = OpLabel
// CHECK-NEXT: OpStore %total %[[I]]
// Nothing reaches the merge block or the continue target of the second loop.
// CHECK:      OpLoopMerge %[[NEVER:[0-9]+]] %[[UNUSED:[0-9]+]]
// CHECK:      OpReturn
// CHECK-NEXT: %[[UNUSED]] = OpLabel
// CHECK-NEXT: OpBranch
// CHECK-NEXT: %[[NEVER]] = OpLabel
// CHECK-NEXT: OpUnreachable
// CHECK-NEXT: OpFunctionEnd
spirv.func @main() {
  %zero = spirv.Constant 0 : ui32
  %one = spirv.Constant 1 : ui32
  %total = spirv.address_of @total : !spirv.Pointer<Workgroup, ui32>
  %last = spirv.loop %body(%i: ui32 = %zero) no_unroll -> ui32 {
    %local = spirv.Variable : !spirv.Pointer<Function, f32>
    %done = spirv.IEqual %i, %one : ui32, ui32 -> i1
    spirv.if %done {
      spirv.break %body, %i : ui32
    }
    spirv.yield %i : ui32
  } continuing %step(%j: ui32) {
    %next = spirv.IAdd %j, %one : ui32
    spirv.yield %next : ui32
  }
  spirv.Store %total, %last : !spirv.Pointer<Workgroup, ui32>, ui32
  spirv.loop %once {
    spirv.return
  } continuing %never {
  }
  spirv.Store %total, %one : !spirv.Pointer<Workgroup, ui32>, ui32
  spirv.return
}
