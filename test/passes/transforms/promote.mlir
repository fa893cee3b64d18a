// RUN: hlsl-opt --hlsl-promote --mlir-print-local-scope %s | FileCheck %s --implicit-check-not=hlsl.load

!F = !hlsl.ptr<f32>

// An exit from any depth hands on what the variable holds there.

// CHECK-LABEL: @exits
// CHECK-NEXT:  %[[R:.*]] = hlsl.loop %[[BODY:.*]](%[[V:.*]]: f32 = %arg1) -> f32 {
// CHECK-NEXT:    hlsl.if %arg0
// CHECK-NEXT:      %[[NEGATED:.*]] = hlsl.neg %[[V]]
// CHECK-NEXT:      hlsl.if %arg0 {
// CHECK-NEXT:        hlsl.break %[[BODY]], %[[NEGATED]]
// CHECK:           hlsl.continue %[[BODY]], %[[NEGATED]]
// CHECK:       continuing %{{.*}}(%[[KEPT:.*]]: f32) {
// CHECK-NEXT:    hlsl.yield %[[KEPT]]
// CHECK:       hlsl.return %[[R]]
hlsl.func @exits(%c: i1, %x: f32) -> f32 {
  %v = hlsl.variable : !F
  hlsl.store %v, %x : !F, f32
  hlsl.loop %body {
    hlsl.if %c {
      %old = hlsl.load %v : !F -> f32
      %new = hlsl.neg %old : f32
      hlsl.store %v, %new : !F, f32
      hlsl.if %c {
        hlsl.break %body
      }
      hlsl.continue %body
    }
  } continuing %step {
  }
  %r = hlsl.load %v : !F -> f32
  hlsl.return %r : f32
}

// A variable that is not read again is not carried out, and one that was never written is undefined.

// CHECK-LABEL: @unread
// CHECK-NEXT:  %[[NOTHING:.*]] = hlsl.undefined
// CHECK-NEXT:  {{^ *}}hlsl.if %arg0 {
// CHECK:       hlsl.return %[[NOTHING]]
hlsl.func @unread(%c: i1, %x: f32) -> f32 {
  %v = hlsl.variable : !F
  %r = hlsl.load %v : !F -> f32
  hlsl.if %c {
    hlsl.store %v, %x : !F, f32
  }
  hlsl.return %r : f32
}

// CHECK-LABEL: @dynamic_component
// CHECK:       %[[LANES:.*]] = hlsl.constant [0, 1, 2]
// CHECK:       %[[INDICES:.*]] = hlsl.splat %arg1
// CHECK-NEXT:  %[[VALUES:.*]] = hlsl.splat %arg2
// CHECK-NEXT:  %[[HERE:.*]] = hlsl.eq %[[INDICES]], %[[LANES]]
// CHECK-NEXT:  %[[CHANGED:.*]] = hlsl.select %[[HERE]], %[[VALUES]], %arg0
// CHECK-NEXT:  hlsl.index %[[CHANGED]], %arg1
!V = vector<3xf32>
hlsl.func @dynamic_component(%start: !V, %i: ui32, %x: f32) -> f32 {
  %v = hlsl.variable : !hlsl.ptr<!V>
  hlsl.store %v, %start : !hlsl.ptr<!V>, !V
  %component = hlsl.element %v, %i : !hlsl.ptr<!V>, ui32 -> !F
  hlsl.store %component, %x : !F, f32
  %r = hlsl.load %component : !F -> f32
  hlsl.return %r : f32
}

// An array that is indexed stays in memory, unless it holds resources.

// CHECK-LABEL: @arrays
// CHECK:       hlsl.variable : !hlsl.ptr<!hlsl.array<2 x f32>>
// CHECK-NOT:   hlsl.variable
// CHECK:       hlsl.index %arg2, %arg0
!Numbers = !hlsl.array<2 x f32>
!Samplers = !hlsl.array<2 x !resource.sampler>
hlsl.func @arrays(%i: ui32, %x: f32, %all: !Samplers) -> !resource.sampler {
  %numbers = hlsl.variable : !hlsl.ptr<!Numbers>
  %number = hlsl.element %numbers, %i : !hlsl.ptr<!Numbers>, ui32 -> !F
  hlsl.store %number, %x : !F, f32
  %samplers = hlsl.variable : !hlsl.ptr<!Samplers>
  hlsl.store %samplers, %all : !hlsl.ptr<!Samplers>, !Samplers
  %sampler = hlsl.element %samplers, %i : !hlsl.ptr<!Samplers>, ui32 -> !hlsl.ptr<!resource.sampler>
  %r = hlsl.load %sampler : !hlsl.ptr<!resource.sampler> -> !resource.sampler
  hlsl.return %r : !resource.sampler
}
