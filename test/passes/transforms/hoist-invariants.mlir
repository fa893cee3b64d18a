// RUN: hlsl-opt --hlsl-hoist-invariants %s | FileCheck %s

// CHECK:      hlsl.mul
// CHECK-NEXT: hlsl.add
// CHECK-NEXT: hlsl.loop
// CHECK-NEXT:   hlsl.loop
// CHECK-NEXT:     hlsl.if
// CHECK-NEXT:       hlsl.neg
// CHECK:          hlsl.sub
// CHECK-NEXT:     hlsl.div
// CHECK-NEXT:     hlsl.wave_active_sum
hlsl.func @nested(%c: i1, %x: ui32) {
  hlsl.loop %outer {
    hlsl.loop %inner(%i: ui32 = %x) {
      hlsl.if %c {
        %guarded = hlsl.neg %x : ui32
        hlsl.break %inner
      }
      %square = hlsl.mul %x, %x : ui32
      %chained = hlsl.add %square, %x : ui32
      %varying = hlsl.sub %chained, %i : ui32
      %perhaps_by_zero = hlsl.div %square, %x : ui32
      %of_active_lanes = hlsl.wave_active_sum %x : ui32
    } continuing %step {
      hlsl.yield %x : ui32
    }
  } continuing %again {
  }
  hlsl.return
}
