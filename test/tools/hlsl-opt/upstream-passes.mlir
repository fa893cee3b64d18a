// Upstream's transforms run on our operations, and on upstream's dialects beside them.
// RUN: hlsl-opt --cse %s | FileCheck %s
// RUN: hlsl-opt --pass-pipeline='builtin.module(cse)' < %s | FileCheck %s
// RUN: hlsl-opt --emit-bytecode %s -o %t && hlsl-opt --cse %t | FileCheck %s

// CHECK-LABEL: hlsl.func @ours
// CHECK-NEXT:    %[[SUM:.*]] = hlsl.add
// CHECK-NEXT:    hlsl.mul %[[SUM]], %[[SUM]]
hlsl.func @ours(%x: f32) -> f32 {
  %a = hlsl.add %x, %x : f32
  %b = hlsl.add %x, %x : f32
  %c = hlsl.mul %a, %b : f32
  hlsl.return %c : f32
}

// CHECK-LABEL: func.func @theirs
// CHECK-NEXT:    return
func.func @theirs(%x: i32) -> i32 {
  %unused = arith.addi %x, %x : i32
  return %x : i32
}
