// RUN: hlsl-opt --split-input-file --verify-diagnostics %s
// Operations on values, and intrinsics.

hlsl.func @f() {
  // expected-error @below {{needs 2 values}}
  %0 = hlsl.constant [1.0] : vector<2xf32>
  hlsl.return
}

// -----

hlsl.func @f() {
  // expected-error @below {{is not a value of type}}
  %0 = hlsl.constant [1.5, 2] : vector<2xui32>
  hlsl.return
}

// -----

hlsl.func @f() {
  // expected-error @below {{has a value too wide for i1}}
  %0 = "hlsl.constant"() <{value = array<i64: 2>}> : () -> i1
  hlsl.return
}

// -----

hlsl.func @f() {
  // expected-error @below {{cannot have a constant of type}}
  %0 = hlsl.constant [0] : !resource.sampler
  hlsl.return
}

// -----

hlsl.func @f() {
  // expected-error @below {{cannot have the type vector<5xf32>}}
  %0 = hlsl.undefined : vector<5xf32>
  hlsl.return
}

// -----

hlsl.func @f(%a: f32) {
  // expected-error @below {{needs 2 parts}}
  %0 = hlsl.construct %a : f32 -> vector<2xf32>
  hlsl.return
}

// -----

hlsl.func @f(%a: f32) {
  // expected-error @below {{cannot construct f32}}
  %0 = hlsl.construct %a : f32
  hlsl.return
}

// -----

hlsl.func @f(%a: ui32) {
  // expected-error @below {{needs its parts to be [f32], not [ui32]}}
  %0 = hlsl.construct %a : ui32 -> !hlsl.struct<S, {a: f32}>
  hlsl.return
}

// -----

hlsl.func @f(%a: vector<2xf32>) {
  // expected-error @below {{names part 2 of vector<2xf32>}}
  %0 = hlsl.extract %a part(2) : vector<2xf32> -> f32
  hlsl.return
}

// -----

hlsl.func @f(%a: vector<2xf32>, %b: ui32) {
  // expected-error @below {{needs its value to be f32}}
  %0 = hlsl.insert %a, %b part(0) : vector<2xf32>, ui32 -> vector<2xf32>
  hlsl.return
}

// -----

hlsl.func @f(%a: vector<2xf32>, %b: f32) {
  // expected-error @below {{needs an integer index}}
  %0 = hlsl.index %a, %b : vector<2xf32>, f32 -> f32
  hlsl.return
}

// -----

hlsl.func @f(%a: !hlsl.struct<S, {a: f32}>, %b: ui32) {
  // expected-error @below {{cannot index}}
  %0 = hlsl.index %a, %b : !hlsl.struct<S, {a: f32}>, ui32 -> f32
  hlsl.return
}

// -----

hlsl.func @f(%a: vector<2xf32>) {
  // expected-error @below {{names a lane that its operands lack}}
  %0 = hlsl.shuffle %a lanes(0, 2) : vector<2xf32>
  hlsl.return
}

// -----

hlsl.func @f(%a: vector<2xf32>) {
  // expected-error @below {{needs 2 lanes}}
  %0 = hlsl.shuffle %a lanes(0) : vector<2xf32>
  hlsl.return
}

// -----

hlsl.func @f(%a: vector<2xui32>) {
  // expected-error @below {{needs vectors of f32}}
  %0 = hlsl.shuffle %a lanes(0, 1) : vector<2xui32> -> vector<2xf32>
  hlsl.return
}

// -----

hlsl.func @f(%a: f32) {
  // expected-error @below {{gives a vector or matrix, not f32}}
  %0 = hlsl.splat %a : f32
  hlsl.return
}

// -----

hlsl.func @f(%a: f32) {
  // expected-error @below {{cannot convert f32 to vector<2xf32>}}
  %0 = hlsl.cast %a : f32 -> vector<2xf32>
  hlsl.return
}

// -----

hlsl.func @f(%a: f32) {
  // expected-error @below {{needs its result to be f32}}
  %0 = hlsl.precise %a : f32 -> f16
  hlsl.return
}

// -----

hlsl.func @f(%a: f32, %b: ui32) {
  // expected-error @below {{cannot take uint as its operand}}
  %0 = hlsl.add %a, %b : f32, ui32 -> f32
  hlsl.return
}

// -----

hlsl.func @f(%a: f32) {
  // expected-error @below {{needs its results to be [i1], not [f32]}}
  %0 = hlsl.lt %a, %a : f32
  hlsl.return
}

// -----

hlsl.func @f(%a: !hlsl.struct<S, {a: f32}>) {
  // expected-error @below {{needs scalars, vectors or matrices}}
  %0 = hlsl.sin %a : !hlsl.struct<S, {a: f32}>
  hlsl.return
}

// -----

hlsl.func @f(%a: f32) {
  // expected-error @below {{needs a result as wide as its operand}}
  %0 = hlsl.bitcast %a : f32 -> ui64
  hlsl.return
}
