// RUN: hlsl-translate --import-hlsl -T ps_6_1 %s | hlsl-opt --lower-to=dx | hlsl-translate --export-llvm | FileCheck %s

// Shader flags, usage masks and the dependencies of outputs on inputs all follow from the code.

// Four inputs and two outputs. The view decides output 1, and input 2 decides output 0.
// CHECK: !{[7 x i32] [i32 4, i32 2, i32 2, i32 0, i32 0, i32 1, i32 0]}
// Only `a.z` is read.
// CHECK: !"A", {{.*}}, ![[USAGE:[0-9]+]]}
// CHECK: ![[USAGE]] = !{i32 3, i32 4}
// The flags of wave operations and of the view ID.
// CHECK: !{i32 0, i64 [[#0x80000 + 0x200000]]}
float2 main(float4 a : A, uint view : SV_ViewID) : SV_Target { return float2(WaveActiveSum(a.z), view); }
