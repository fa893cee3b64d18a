// RUN: hlsl-opt --split-input-file --verify-diagnostics %s

hlsl.func @f(%x: f32) {
  // expected-error @below {{needs a holder of 2 scalars, not 1}}
  hlsl.debug_variable %x name("v") type(vector<2xf32>) : f32
  hlsl.return
}

// -----

hlsl.func @f() {
  // expected-error @below {{names scalars that the type lacks}}
  hlsl.debug_variable name("v") type(vector<2xf32>) scalars(1, 2)
  hlsl.return
}

// -----

hlsl.func @f() {
  // expected-error @below {{needs strides for 2 scalars}}
  hlsl.debug_variable name("v") type(vector<4xf32>) scalars(0, 2) strides(2, 3)
  hlsl.return
}

// -----

hlsl.func @f(%x: f32) {
  // expected-error @below {{can have only one holder}}
  hlsl.debug_variable %x name("v") type(f32) bits(0) : f32
  hlsl.return
}
