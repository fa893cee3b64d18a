// RUN: hlslc -T ps_6_0 %s | FileCheck %s

// The only element of an array is named by a constant, as the validator wants of a range of one register.

// CHECK: @dx.op.createHandle(i32 57, i8 0, i32 0, i32 3, i1 false)
Buffer<float> Only[1] : register(t3);

float main(uint index : INDEX) : SV_Target { return Only[NonUniformResourceIndex(index)][0]; }
