// RUN: hlsl-opt --split-input-file --verify-diagnostics %s
// Declarations, and the operations that refer to them.

hlsl.func @main() {
  hlsl.return
}
// expected-error @below {{needs 'threads' for a compute shader}}
hlsl.entry_point @main name("main") stage(compute)

// -----

hlsl.func @main() {
  hlsl.return
}
// expected-error @below {{needs three positive numbers of threads}}
hlsl.entry_point @main name("main") stage(compute) threads(1, 0, 1)

// -----

hlsl.func @main() {
  hlsl.return
}
// expected-error @below {{needs one to three wave sizes}}
hlsl.entry_point @main name("main") stage(pixel) wave_size(4, 8, 16, 32)

// -----

hlsl.func @main() {
  hlsl.return
}
// expected-error @below {{needs a struct as its signature}}
hlsl.entry_point @main name("main") stage(pixel) signature(f32)

// -----

hlsl.func @main() {
  hlsl.return
}
// expected-error @below {{has a signature that does not match @main}}
hlsl.entry_point @main name("main") stage(pixel) signature(!hlsl.struct<S, {a: f32}>)

// -----

hlsl.global @g space(private) : f32
// expected-error @below {{needs a function, not a 'hlsl.global'}}
hlsl.entry_point @g name("g") stage(pixel)

// -----

// expected-error @below {{needs a scalar, vector or matrix, or an array of them}}
hlsl.stage_variable @v direction(input) semantic("A") indices(0) : !hlsl.struct<S, {a: f32}>

// -----

// expected-error @below {{needs 3 semantic indices}}
hlsl.stage_variable @v direction(input) semantic("A") indices(0, 1) : !hlsl.matrix<2x3xf32>

// -----

// expected-error @below {{needs a dictionary of decorations}}
hlsl.stage_variable @v direction(input) semantic("A") indices(0) decorations(1) : f32

// -----

// expected-error @below {{cannot be in the space 'function'}}
hlsl.global @g space(function) : f32

// -----

// expected-error @below {{cannot have the type i32}}
hlsl.global @g space(private) : i32

// -----

// expected-error @below {{cannot hold a resource in the space 'groupshared'}}
hlsl.global @g space(groupshared) : !resource.sampler

// -----

// expected-error @below {{cannot have an initial value}}
hlsl.global @g space(groupshared) initial(1.0) : f32

// -----

// expected-error @below {{needs 2 values for vector<2xf32>, not 1}}
hlsl.global @g space(constant) initial([1.0]) : vector<2xf32>

// -----

// expected-error @below {{needs a scalar type}}
hlsl.specialization_constant @c [1.0, 2.0] id(0) : vector<2xf32>

// -----

hlsl.func @main() {
  hlsl.return
}
hlsl.func @f(%a: f32) {
  // expected-error @below {{needs its arguments to be [], not [f32]}}
  hlsl.call @main(%a) : f32 -> ()
  hlsl.return
}

// -----

hlsl.func @main() {
  hlsl.return
}
hlsl.func @f() {
  // expected-error @below {{needs its results to be [], not [f32]}}
  %0 = hlsl.call @main() : f32
  hlsl.return
}

// -----

hlsl.func @main() {
  hlsl.return
}
hlsl.func @f() {
  // expected-error @below {{needs a 'hlsl.specialization_constant', not a 'hlsl.func'}}
  %0 = hlsl.specialized @main : f32
  hlsl.return
}

// -----

hlsl.global @g space(private) : f32
hlsl.func @f() {
  // expected-error @below {{needs its result to be !hlsl.ptr<f32, private>}}
  %0 = hlsl.address_of @g : !hlsl.ptr<f32>
  hlsl.return
}

// -----

hlsl.stage_variable @v direction(output) semantic("A") indices(0) : f32
hlsl.func @f() {
  // expected-error @below {{needs an input}}
  %0 = hlsl.load_input @v : f32
  hlsl.return
}

// -----

hlsl.stage_variable @v direction(output) semantic("A") indices(0) : f32
hlsl.func @f(%a: ui32) {
  // expected-error @below {{needs its value to be f32, not ui32}}
  hlsl.store_output @v %a : ui32
  hlsl.return
}
