// RUN: hlsl-opt --split-input-file --verify-diagnostics %s
// Declarations, handles and buffers.

// expected-error @below {{needs a handle or an array of them}}
resource.declare @B : f32

// -----

resource.declare @B : !resource.structured_buffer<f32>
hlsl.func @f() {
  // expected-error @below {{needs its result to be !resource.structured_buffer<f32>}}
  %0 = resource.handle @B : !resource.structured_buffer<ui32, write>
  hlsl.return
}

// -----

resource.declare @B : !resource.structured_buffer<f32>
hlsl.func @f(%i: ui32) {
  // expected-error @below {{cannot index a resource that is not an array}}
  %0 = resource.handle @B index %i : ui32 -> !resource.structured_buffer<f32>
  hlsl.return
}

// -----

hlsl.func @f() {
  // expected-error @below {{needs a 'resource.declare'}}
  %0 = resource.handle @f : !resource.structured_buffer<f32>
  hlsl.return
}

// -----

hlsl.func @f(%i: si32) {
  // expected-error @below {{needs its index to be ui32}}
  %0 = resource.heap_handle %i : si32 -> !resource.structured_buffer<f32>
  hlsl.return
}

// -----

hlsl.func @f(%i: ui32) {
  // expected-error @below {{gives a handle, not ui32}}
  %0 = resource.heap_handle %i : ui32
  hlsl.return
}

// -----

hlsl.func @f(%b: !resource.structured_buffer<f32>) {
  // expected-error @below {{needs the index of an element}}
  %0 = resource.load %b : !resource.structured_buffer<f32> -> f32
  hlsl.return
}

// -----

hlsl.func @f(%b: !resource.texture_2d<vector<4xf32>>) {
  // expected-error @below {{as its buffer}}
  %0 = resource.load %b : !resource.texture_2d<vector<4xf32>> -> f32
  hlsl.return
}

// -----

hlsl.func @f(%b: !resource.constant_buffer<!hlsl.struct<S, {a: f32}>>, %i: ui32) {
  // expected-error @below {{has a path that names no part of}}
  %0 = resource.load %b[%i] : !resource.constant_buffer<!hlsl.struct<S, {a: f32}>>, ui32 -> f32
  hlsl.return
}

// -----

hlsl.func @f(%b: !resource.constant_buffer<!hlsl.struct<S, {a: f32}>>) {
  // expected-error @below {{needs a path to a scalar, vector or matrix}}
  %0 = resource.load %b : !resource.constant_buffer<!hlsl.struct<S, {a: f32}>> -> !hlsl.struct<S, {a: f32}>
  hlsl.return
}

// -----

hlsl.func @f(%b: !resource.structured_buffer<i1>, %i: ui32) {
  // expected-error @below {{needs its value to be ui32, not i1}}
  %0 = resource.load %b[%i] : !resource.structured_buffer<i1>, ui32 -> i1
  hlsl.return
}

// -----

hlsl.func @f(%b: !resource.byte_address_buffer, %i: ui32) {
  // expected-error @below {{needs one offset}}
  %0 = resource.load %b[%i, %i] : !resource.byte_address_buffer, ui32, ui32 -> f32
  hlsl.return
}

// -----

hlsl.func @f(%b: !resource.byte_address_buffer, %i: ui32) {
  // expected-error @below {{needs a scalar or vector in memory form}}
  %0 = resource.load %b[%i] : !resource.byte_address_buffer, ui32 -> !hlsl.matrix<2x2xf32>
  hlsl.return
}

// -----

hlsl.func @f(%b: !resource.structured_buffer<f32>, %i: ui32) {
  // expected-error @below {{needs its status to be ui32}}
  %0:2 = resource.load %b[%i] : !resource.structured_buffer<f32>, ui32 -> (f32, i1)
  hlsl.return
}

// -----

hlsl.func @f(%b: !resource.structured_buffer<f32>, %i: ui32, %a: f32) {
  // expected-error @below {{cannot write to}}
  resource.store %b, %a[%i] : !resource.structured_buffer<f32>, f32, ui32
  hlsl.return
}

// -----

hlsl.func @f(%b: !resource.structured_buffer<ui32, write>, %i: ui32, %a: ui64) {
  // expected-error @below {{cannot apply ui64 to ui32}}
  %0 = resource.atomic %b, %a[%i] operation(add) : !resource.structured_buffer<ui32, write>, ui64, ui32 -> ui64
  hlsl.return
}

// -----

hlsl.func @f(%b: !resource.typed_buffer<ui32, write>, %a: ui32) {
  // expected-error @below {{needs one coordinate}}
  %0 = resource.atomic %b, %a operation(add) : !resource.typed_buffer<ui32, write>, ui32 -> ui32
  hlsl.return
}

// -----

hlsl.func @f(%b: !resource.structured_buffer<f32>) {
  // expected-error @below {{as its buffer}}
  %0 = resource.update_counter %b : !resource.structured_buffer<f32> -> ui32
  hlsl.return
}

// -----

hlsl.func @f(%a: ui32) {
  // expected-error @below {{needs its address to be ui64}}
  %0 = resource.load_device %a alignment(4) : ui32
  hlsl.return
}

// -----

hlsl.func @f(%a: ui64) {
  // expected-error @below {{needs an alignment that is a power of two}}
  resource.store_device %a, %a alignment(6) : ui64
  hlsl.return
}

// -----

hlsl.func @f(%b: !resource.byte_address_buffer) {
  // expected-error @below {{as its buffer}}
  %0 = resource.stride %b : !resource.byte_address_buffer -> ui32
  hlsl.return
}

// -----

hlsl.func @f(%b: !resource.constant_buffer<!hlsl.struct<S, {a: f32}>>) {
  // expected-error @below {{as its resource}}
  %0 = resource.size %b : !resource.constant_buffer<!hlsl.struct<S, {a: f32}>> -> ui32
  hlsl.return
}
