// RUN: hlsl-opt --lower-to-resource --split-input-file --verify-diagnostics %s | FileCheck %s

// A struct moves leaf by leaf, and a bool is a uint in memory.

// CHECK-LABEL: @structured
// CHECK-DAG:   %[[ZERO:.*]] = hlsl.constant 0 : ui32
// CHECK-DAG:   %[[ONE:.*]] = hlsl.constant 1 : ui32
// CHECK:       resource.load %[[B:.*]][%arg0, %[[ZERO]]] : {{.*}} -> !hlsl.matrix<2x2xf32>
// CHECK:       %[[STORED:.*]] = resource.load %[[B]][%arg0, %[[ONE]]] : {{.*}} -> ui32
// CHECK:       hlsl.cast %[[STORED]] : ui32 -> i1
// CHECK:       resource.store %[[B]], %{{.*}}[%arg1, %[[ZERO]]]
// CHECK:       resource.store %[[B]], %{{.*}}[%arg1, %[[ONE]]] : {{.*}}, ui32, ui32, ui32
// CHECK-NOT:   hlsl.buffer_element
!S = !hlsl.struct<S, {m: !hlsl.matrix<2x2xf32>, flag: i1}>
!B = !resource.structured_buffer<!S, write>
resource.declare @B : !B
hlsl.func @structured(%from: ui32, %to: ui32) {
  %b = resource.handle @B : !B
  %source = hlsl.buffer_element %b, %from : !B, ui32 -> !hlsl.ptr<!S, resource>
  %target = hlsl.buffer_element %b, %to : !B, ui32 -> !hlsl.ptr<!S, resource>
  %value = hlsl.load %source : !hlsl.ptr<!S, resource> -> !S
  hlsl.store %target, %value : !hlsl.ptr<!S, resource>, !S
  hlsl.return
}

// -----

// A matrix in a byte-address buffer is read column by column, at its natural offset.

// CHECK-LABEL: @bytes
// CHECK-DAG:   %[[FIRST:.*]] = hlsl.constant 104 : ui32
// CHECK-DAG:   %[[SECOND:.*]] = hlsl.constant 116 : ui32
// CHECK:       %[[LEFT:.*]] = resource.load %{{.*}}[%[[FIRST]]] : {{.*}} -> vector<3xf32>
// CHECK:       %[[RIGHT:.*]] = resource.load %{{.*}}[%[[SECOND]]] : {{.*}} -> vector<3xf32>
!M = !hlsl.matrix<3x2xf32>
!S = !hlsl.struct<S, {a: f32, m: !M}>
resource.declare @B : !resource.byte_address_buffer
hlsl.func @bytes() -> !M {
  %b = resource.handle @B : !resource.byte_address_buffer
  %offset = hlsl.constant 100 : ui32
  %s = hlsl.buffer_bytes %b, %offset : !resource.byte_address_buffer, ui32 -> !hlsl.ptr<!S, resource>
  %m = hlsl.member %s part(1) : !hlsl.ptr<!S, resource> -> !hlsl.ptr<!M, resource>
  %value = hlsl.load %m : !hlsl.ptr<!M, resource> -> !M
  hlsl.return %value : !M
}

// -----

// What is known of a device address's alignment shrinks with each step, but never below a scalar's size.

// CHECK-LABEL: @device
// CHECK:       resource.load_device %{{.*}} alignment(16) : ui64 -> f32
// CHECK:       resource.load_device %{{.*}} alignment(4) : ui64 -> ui32
// CHECK:       resource.store_device %{{.*}} alignment(8) : ui64, f64
!S = !hlsl.struct<S, {a: f32, b: ui32}>
hlsl.func @device(%address: ui64, %wide: f64) -> !S {
  %s = hlsl.device_memory %address alignment(16) : ui64 -> !hlsl.ptr<!S, resource>
  %value = hlsl.load %s : !hlsl.ptr<!S, resource> -> !S
  %double = hlsl.device_memory %address alignment(4) : ui64 -> !hlsl.ptr<f64, resource>
  hlsl.store %double, %wide : !hlsl.ptr<f64, resource>, f64
  hlsl.return %value : !S
}

// -----

// Writing a component of a texel keeps the others.

// CHECK-LABEL: @component
// CHECK:       %[[OLD:.*]] = resource.load_texel %[[B:.*]], %arg0
// CHECK:       %[[KEPT:.*]] = hlsl.extract %[[OLD]] part(0)
// CHECK:       %[[NEW:.*]] = hlsl.construct %[[KEPT]], %arg1
// CHECK:       resource.store_texel %[[B]], %arg0, %[[NEW]]
!B = !resource.typed_buffer<vector<2xf32>, write>
resource.declare @B : !B
hlsl.func @component(%i: ui32, %y: f32) {
  %b = resource.handle @B : !B
  %one = hlsl.constant 1 : si32
  %texel = hlsl.buffer_element %b, %i : !B, ui32 -> !hlsl.ptr<vector<2xf32>, resource>
  %part = hlsl.element %texel, %one : !hlsl.ptr<vector<2xf32>, resource>, si32 -> !hlsl.ptr<f32, resource>
  hlsl.store %part, %y : !hlsl.ptr<f32, resource>, f32
  hlsl.return
}

// -----

// CHECK-LABEL: @atomic
// CHECK:       resource.atomic %{{.*}}, %arg1 comparison %arg2[%arg0] operation(compare_exchange)
!B = !resource.typed_buffer<ui32, write>
resource.declare @B : !B
hlsl.func @atomic(%i: ui32, %new: ui32, %old: ui32) {
  %b = resource.handle @B : !B
  %texel = hlsl.buffer_element %b, %i : !B, ui32 -> !hlsl.ptr<ui32, resource>
  %was = hlsl.atomic %texel, %new comparison %old operation(compare_exchange) : !hlsl.ptr<ui32, resource>, ui32, ui32 -> ui32
  hlsl.return
}

// -----

hlsl.func @atomic_on_a_local(%value: ui32) {
  %local = hlsl.variable : !hlsl.ptr<ui32>
  // expected-error @below {{an atomic operation needs groupshared memory or a writable resource}}
  %was = hlsl.atomic %local, %value operation(add) : !hlsl.ptr<ui32>, ui32 -> ui32
  hlsl.return
}

// -----

!B = !resource.structured_buffer<ui32>
resource.declare @B : !B
hlsl.func @read_only(%i: ui32) {
  %b = resource.handle @B : !B
  %element = hlsl.buffer_element %b, %i : !B, ui32 -> !hlsl.ptr<ui32, resource>
  // expected-error @below {{cannot write to a read-only resource}}
  hlsl.store %element, %i : !hlsl.ptr<ui32, resource>, ui32
  hlsl.return
}
