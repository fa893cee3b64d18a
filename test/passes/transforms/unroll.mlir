// RUN: sed 's/HINT/unroll(0)/; s/COUNT/30/' %s | hlsl-opt --hlsl-unroll --hlsl-fold | FileCheck %s --check-prefix=ASKED
// RUN: sed 's/HINT//; s/COUNT/2/' %s | hlsl-opt --hlsl-unroll --hlsl-fold --hlsl-dce | FileCheck %s --check-prefix=SMALL
// RUN: sed 's/HINT//; s/COUNT/30/' %s | hlsl-opt --hlsl-unroll | FileCheck %s --check-prefix=KEPT
// RUN: sed 's/HINT/no_unroll/; s/COUNT/2/' %s | hlsl-opt --hlsl-unroll | FileCheck %s --check-prefix=KEPT
// RUN: sed 's/HINT/unroll(0)/; s/COUNT/-1/' %s | hlsl-opt --hlsl-unroll | FileCheck %s --check-prefix=KEPT

// ASKED-COUNT-30: hlsl.sin
// ASKED-NOT:      hlsl.sin

// SMALL:      %[[FIRST:.*]] = hlsl.if %arg0 -> f32 {
// SMALL-NEXT:   hlsl.yield %arg1
// SMALL-NEXT: } else {
// SMALL-NEXT:   hlsl.sin %arg1
// SMALL:      %[[SECOND:.*]] = hlsl.if %arg0 -> f32 {
// SMALL:        hlsl.sin %[[FIRST]]
// SMALL:      hlsl.return %[[SECOND]]

// KEPT: hlsl.loop
hlsl.func @counted(%skip: i1, %start: f32) -> f32 {
  %zero = hlsl.constant 0 : si64
  %one = hlsl.constant 1 : si64
  %count = hlsl.constant COUNT : si64
  %r = hlsl.loop %body(%i: si64 = %zero, %x: f32 = %start) HINT -> f32 {
    %done = hlsl.eq %i, %count : si64, si64 -> i1
    hlsl.if %done {
      hlsl.break %body, %x : f32
    }
    hlsl.if %skip {
      hlsl.continue %body, %i, %x : si64, f32
    }
    %sine = hlsl.sin %x : f32
    hlsl.yield %i, %sine : si64, f32
  } continuing %step(%j: si64, %y: f32) {
    %next = hlsl.add %j, %one : si64
    hlsl.yield %next, %y : si64, f32
  }
  hlsl.return %r : f32
}
