// RUN: hlsl-translate --import-hlsl -T ps_6_0 %s | FileCheck %s

float main(int n : N) : SV_Target {
  // CHECK: hlsl.loop %[[BODY:.*]] unroll(4) {
  // CHECK: } else {
  // CHECK-NEXT: hlsl.break %[[BODY]]
  [unroll(4)] while (n > 0) {
    // CHECK: hlsl.switch {{.*}} branch
    [branch] switch (n--) {
    // CHECK: hlsl.fallthrough
    case 1: discard;
    // CHECK: hlsl.continue %[[BODY]]
    case 2: continue;
    }
  }
  // CHECK: hlsl.loop {{.*}} no_unroll {
  // CHECK: } continuing %[[STEP:.*]] {
  // CHECK: hlsl.break %[[STEP]]
  [loop] do n++; while (n < 9);
  // CHECK: hlsl.scope
  do n *= 2; while (false);
  // CHECK: hlsl.if {{.*}} flatten {
  // CHECK-COUNT-2: hlsl.return
  // CHECK-NEXT: }
  // CHECK-NEXT: hlsl.unreachable
  [flatten] if (n) return 1; else return 2;
}
