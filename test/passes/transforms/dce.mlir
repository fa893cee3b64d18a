// RUN: hlsl-opt --hlsl-dce --split-input-file %s | FileCheck %s

// A value that only feeds itself around a loop goes, and the branch that holds an exit stays.

// CHECK-LABEL: @cycle
// CHECK-NEXT:  hlsl.loop %[[BODY:[a-z0-9]*]](%[[LIVE:[a-z0-9]*]]: f32 = %arg1) -> f32 {
// CHECK-NEXT:    hlsl.if %arg0 {
// CHECK-NEXT:      hlsl.break %[[BODY]], %[[LIVE]] :
// CHECK-NOT:   hlsl.mul
hlsl.func @cycle(%c: i1, %x: f32) -> f32 {
  %r:2 = hlsl.loop %body(%dead: f32 = %x, %live: f32 = %x) -> (f32, f32) {
    hlsl.if %c {
      hlsl.break %body, %dead, %live : f32, f32
    }
    hlsl.yield %dead, %live : f32, f32
  } continuing %step(%a: f32, %b: f32) {
    %square = hlsl.mul %a, %a : f32
    %negated = hlsl.neg %b : f32
    hlsl.yield %square, %negated : f32, f32
  }
  hlsl.return %r#1 : f32
}

// A loop that waits for another thread has no effect, but must stay.

// CHECK-LABEL: @wait
// CHECK:       hlsl.loop
// CHECK:         hlsl.load
hlsl.global @ready space(groupshared) : i1
hlsl.func @wait() {
  %flag = hlsl.address_of @ready : !hlsl.ptr<i1, groupshared>
  hlsl.loop %body {
    %ready = hlsl.load %flag : !hlsl.ptr<i1, groupshared> -> i1
    hlsl.if %ready {
      hlsl.break %body
    }
  } continuing %step {
  }
  hlsl.return
}

// -----

// CHECK:       module
// CHECK-NEXT:  resource.declare @Unused
// CHECK-NEXT:  hlsl.entry_point
// CHECK-NEXT:  hlsl.func @main
// CHECK-NEXT:    hlsl.device_memory_barrier
// CHECK-NEXT:    hlsl.return
// CHECK-NOT:   hlsl.func
resource.declare @Unused : !resource.sampler
hlsl.global @only_stored space(groupshared) : ui32
hlsl.entry_point @main name("main") stage(compute) threads(1, 1, 1)
hlsl.func @main() {
  %lane = hlsl.wave_get_lane_index : ui32
  %local = hlsl.variable : !hlsl.ptr<ui32>
  hlsl.store %local, %lane : !hlsl.ptr<ui32>, ui32
  %shared = hlsl.address_of @only_stored : !hlsl.ptr<ui32, groupshared>
  hlsl.store %shared, %lane : !hlsl.ptr<ui32, groupshared>, ui32
  hlsl.device_memory_barrier
  hlsl.return
}
hlsl.func @unreached() {
  hlsl.discard
  hlsl.return
}
