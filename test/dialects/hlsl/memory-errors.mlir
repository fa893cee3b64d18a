// RUN: hlsl-opt --split-input-file --verify-diagnostics %s
// Operations on pointers.

hlsl.func @f() {
  // expected-error @below {{needs a pointer, not f32}}
  %0 = hlsl.variable : f32
  hlsl.return
}

// -----

hlsl.func @f() {
  // expected-error @below {{needs its result to be !hlsl.ptr<f32>}}
  %0 = hlsl.variable : !hlsl.ptr<f32, private>
  hlsl.return
}

// -----

hlsl.func @f(%b: !resource.structured_buffer<f32>) {
  // expected-error @below {{cannot point into}}
  %0 = hlsl.buffer_contents %b : !resource.structured_buffer<f32> -> !hlsl.ptr<f32, resource>
  hlsl.return
}

// -----

hlsl.func @f(%b: !resource.texture_2d<vector<4xf32>>, %i: ui32) {
  // expected-error @below {{needs its index to be vector<2xui32>}}
  %0 = hlsl.buffer_element %b, %i : !resource.texture_2d<vector<4xf32>>, ui32 -> !hlsl.ptr<vector<4xf32>, resource>
  hlsl.return
}

// -----

hlsl.func @f(%b: !resource.structured_buffer<f32>, %i: ui32) {
  // expected-error @below {{needs a sample for a multisampled texture}}
  %0 = hlsl.buffer_element %b, %i sample %i : !resource.structured_buffer<f32>, ui32, ui32 -> !hlsl.ptr<f32, resource>
  hlsl.return
}

// -----

hlsl.func @f(%b: !resource.byte_address_buffer, %i: ui32) {
  // expected-error @below {{cannot point to a resource in memory}}
  %0 = hlsl.buffer_bytes %b, %i : !resource.byte_address_buffer, ui32 -> !hlsl.ptr<!resource.sampler, resource>
  hlsl.return
}

// -----

hlsl.func @f(%a: ui64) {
  // expected-error @below {{needs an alignment that is a power of two}}
  %0 = hlsl.device_memory %a alignment(3) : ui64 -> !hlsl.ptr<f32, resource>
  hlsl.return
}

// -----

hlsl.func @f(%p: !hlsl.ptr<vector<2xf32>>) {
  // expected-error @below {{needs a pointer to a struct}}
  %0 = hlsl.member %p part(0) : !hlsl.ptr<vector<2xf32>> -> !hlsl.ptr<f32>
  hlsl.return
}

// -----

hlsl.func @f(%p: !hlsl.ptr<vector<2xf32>>, %i: ui32) {
  // expected-error @below {{needs its result to be !hlsl.ptr<f32>}}
  %0 = hlsl.element %p, %i : !hlsl.ptr<vector<2xf32>>, ui32 -> !hlsl.ptr<f32, private>
  hlsl.return
}

// -----

hlsl.func @f(%p: !hlsl.ptr<f32>) {
  // expected-error @below {{needs its result to be f32}}
  %0 = hlsl.load %p : !hlsl.ptr<f32> -> ui32
  hlsl.return
}

// -----

hlsl.func @f(%p: !hlsl.ptr<f32>) {
  // expected-error @below {{needs a pointer into a resource}}
  %0:2 = hlsl.load_with_status %p : !hlsl.ptr<f32> -> (f32, ui32)
  hlsl.return
}

// -----

hlsl.func @f(%p: !hlsl.ptr<f32, constant>, %a: f32) {
  // expected-error @below {{cannot write to a constant}}
  hlsl.store %p, %a : !hlsl.ptr<f32, constant>, f32
  hlsl.return
}

// -----

hlsl.func @f(%p: !hlsl.ptr<f32>, %a: ui32) {
  // expected-error @below {{needs its value to be f32}}
  hlsl.store %p, %a : !hlsl.ptr<f32>, ui32
  hlsl.return
}

// -----

hlsl.func @f(%p: !hlsl.ptr<f32>, %a: f32) {
  // expected-error @below {{cannot add f32}}
  %0 = hlsl.atomic %p, %a operation(add) : !hlsl.ptr<f32>, f32 -> f32
  hlsl.return
}

// -----

hlsl.func @f(%p: !hlsl.ptr<ui64>, %a: ui32) {
  // expected-error @below {{cannot apply ui32 to ui64}}
  %0 = hlsl.atomic %p, %a operation(or) : !hlsl.ptr<ui64>, ui32 -> ui32
  hlsl.return
}

// -----

hlsl.func @f(%p: !hlsl.ptr<ui32>, %a: ui32) {
  // expected-error @below {{needs a comparison}}
  %0 = hlsl.atomic %p, %a operation(compare_exchange) : !hlsl.ptr<ui32>, ui32 -> ui32
  hlsl.return
}
