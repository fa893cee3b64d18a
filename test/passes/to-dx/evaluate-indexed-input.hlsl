// RUN: hlslc -T ps_6_0 %s | FileCheck %s
// RUN: not hlslc -T ps_6_0 -DCHANGED %s 2>&1 | FileCheck %s --check-prefix=CHANGED

// An element of an array of inputs can be evaluated at an index that is not constant: each is, and one is chosen.

// CHECK: %[[INDEX:[0-9]+]] = call i32 @dx.op.loadInput.i32
// CHECK: %[[FIRST:[0-9]+]] = call float @dx.op.evalCentroid.f32(i32 89, i32 0, i32 0, i8 0)
// CHECK: %[[SECOND:[0-9]+]] = call float @dx.op.evalCentroid.f32(i32 89, i32 0, i32 1, i8 0)
// CHECK: %[[IS_SECOND:[0-9]+]] = icmp eq i32 %[[INDEX]], 1
// CHECK: select i1 %[[IS_SECOND]], float %[[SECOND]], float %[[FIRST]]
// CHECK: @dx.op.evalCentroid.f32(i32 89, i32 0, i32 5, i8 0)
// CHANGED: error: 'EvaluateAttributeCentroid' needs an input of the pixel shader, unchanged
float main(float weights[6] : WEIGHT, uint index : INDEX) : SV_Target {
#ifdef CHANGED
  weights[index / 2] = 1;
#endif
  return EvaluateAttributeCentroid(weights[index]);
}
