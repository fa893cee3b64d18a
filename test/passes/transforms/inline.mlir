// RUN: hlsl-opt --hlsl-inline --split-input-file --verify-diagnostics --mlir-print-debuginfo --mlir-print-local-scope %s | FileCheck %s

// Only a body that returns early needs a scope. Each copy remembers the calls that led to it.

// CHECK-NOT:   hlsl.func @inner
// CHECK-LABEL: hlsl.func @caller
// CHECK-NEXT:  %[[R:.*]] = hlsl.scope %[[OUT:.*]] -> f32 {
// CHECK-NEXT:    hlsl.if %arg0 {
// CHECK-NEXT:      hlsl.break %[[OUT]], %arg1
// CHECK:         %[[SQUARE:.*]] = hlsl.mul %arg1, %arg1 {{.*}}callsite({{.*}} at callsite(
// CHECK-NEXT:    hlsl.break %[[OUT]], %[[SQUARE]]
// CHECK:       hlsl.return %[[R]]
hlsl.func @inner(%x: f32) -> f32 {
  %square = hlsl.mul %x, %x : f32
  hlsl.return %square : f32
}
hlsl.func @early(%c: i1, %x: f32) -> f32 {
  hlsl.if %c {
    hlsl.return %x : f32
  }
  %square = hlsl.call @inner(%x) : f32
  hlsl.return %square : f32
}
hlsl.func @caller(%c: i1, %x: f32) -> f32 {
  %r = hlsl.call @early(%c, %x) : i1, f32 -> f32
  hlsl.return %r : f32
}

// -----

// Steps from a pointer argument take its space.

// CHECK-LABEL: hlsl.func @shared_this
// CHECK:       hlsl.member {{.*}} -> !hlsl.ptr<f32, groupshared>
!S = !hlsl.struct<S, {a: f32}>
hlsl.global @shared space(groupshared) : !S
hlsl.func @method(%this: !hlsl.ptr<!S>, %x: f32) {
  %a = hlsl.member %this part(0) : !hlsl.ptr<!S> -> !hlsl.ptr<f32>
  hlsl.store %a, %x : !hlsl.ptr<f32>, f32
  hlsl.return
}
hlsl.func @shared_this(%x: f32) {
  %p = hlsl.address_of @shared : !hlsl.ptr<!S, groupshared>
  hlsl.call @method(%p, %x) : !hlsl.ptr<!S, groupshared>, f32
  hlsl.return
}

// -----

// A body with several callers is promoted before it is copied.

// CHECK-LABEL: hlsl.func @twice
// CHECK-NEXT:  %[[ONCE:.*]] = hlsl.sin %arg0
// CHECK-NEXT:  hlsl.sin %[[ONCE]]
hlsl.func @sine(%x: f32) -> f32 {
  %v = hlsl.variable : !hlsl.ptr<f32>
  hlsl.store %v, %x : !hlsl.ptr<f32>, f32
  %angle = hlsl.load %v : !hlsl.ptr<f32> -> f32
  %r = hlsl.sin %angle : f32
  hlsl.return %r : f32
}
hlsl.func @twice(%x: f32) -> f32 {
  %once = hlsl.call @sine(%x) : f32
  %r = hlsl.call @sine(%once) : f32
  hlsl.return %r : f32
}

// -----

hlsl.func @even() {
  hlsl.call @odd()
  hlsl.return
}
hlsl.func @odd() {
  // expected-error @+1 {{recursive call of 'even'}}
  hlsl.call @even()
  hlsl.return
}
