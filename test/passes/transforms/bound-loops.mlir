// RUN: hlsl-opt --hlsl-bound-loops --split-input-file --verify-diagnostics %s | FileCheck %s

// CHECK-LABEL: @limit
// CHECK-DAG:   %[[ZERO:.*]] = hlsl.constant 0
// CHECK-DAG:   %[[LIMIT:.*]] = hlsl.constant 3
// CHECK:       hlsl.loop %[[BODY:.*]](%[[DONE:.*]]: ui32 = %[[ZERO]]) unroll(0)
// CHECK:           hlsl.continue %[[BODY]], %[[DONE]]
// CHECK:         hlsl.yield %[[DONE]]
// CHECK:       continuing %[[STEP:.*]](%[[KEPT:.*]]: ui32)
// CHECK-NEXT:    %[[COUNT:.*]] = hlsl.add %[[KEPT]]
// CHECK-NEXT:    %[[REACHED:.*]] = hlsl.ge %[[COUNT]], %[[LIMIT]]
// CHECK-NEXT:    hlsl.if %[[REACHED]] {
// CHECK-NEXT:      hlsl.break %[[STEP]]
// CHECK:         hlsl.yield %[[COUNT]]
hlsl.func @limit(%skip: i1) {
  hlsl.loop %body unroll(3) {
    hlsl.if %skip {
      hlsl.continue %body
    }
  } continuing %step {
  }
  hlsl.return
}

// -----

hlsl.func @results(%x: f32) -> f32 {
  // expected-error @+1 {{a loop with a limit cannot have results}}
  %r = hlsl.loop %body unroll(3) -> f32 {
    hlsl.break %body, %x : f32
  } continuing %step {
  }
  hlsl.return %r : f32
}
