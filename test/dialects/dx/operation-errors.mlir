// RUN: hlsl-opt --split-input-file --verify-diagnostics %s
// DXIL's numbered operations keep to their forms.

dx.func @main() {
  %d = dx.undefined : f64
  // expected-error @below {{works only on [f16, f32]}}
  %0 = dx.sin %d : f64
  dx.return
}

// -----

dx.func @main() {
  %i = dx.undefined : i32
  %f = dx.undefined : f32
  // expected-error @below {{needs its operands to be [f32, f32]}}
  %0 = dx.fmax %f, %i : f32, i32 -> f32
  dx.return
}

// -----

dx.func @main() {
  %f = dx.undefined : f32
  // expected-error @below {{needs its results to be [i1]}}
  %0 = dx.is_nan %f : f32
  dx.return
}

// -----

dx.func @main() {
  %i = dx.undefined : i32
  // expected-error @below {{needs 'direction' to fit in 8 bits}}
  %0 = dx.quad_op %i direction(256) : i32
  dx.return
}

// -----

dx.func @main() {
  // expected-error @below {{needs the property 'mode'}}
  dx.barrier
  dx.return
}

// -----

dx.resource @T kind(byte_address_buffer) register(0)
dx.func @main() {
  %i = dx.undefined : i32
  %h = dx.create_handle @T %i : i32 -> !dx.handle
  // expected-error @below {{needs its results to be [f32, f32, f32, f32, i32]}}
  %0:5 = dx.buffer_load %h, %i, %i : !dx.handle, i32, i32 -> (f32, f32, f32, f32, f32)
  dx.return
}

// -----

dx.input @in semantic("A") indices(0) scalar(float) components(2) register(0)
dx.func @main() {
  %i = dx.undefined : i32
  %f = dx.undefined : f32
  // expected-error @below {{must name a dx.output}}
  dx.store_output @in %i, %f column(0) : i32, f32
  dx.return
}

// -----

dx.input @in semantic("A") indices(0) scalar(float) components(2) register(0)
dx.func @main() {
  %i = dx.undefined : i32
  // expected-error @below {{names a column that its element lacks}}
  %0 = dx.load_input @in %i, %i column(2) : i32, i32 -> f32
  dx.return
}
