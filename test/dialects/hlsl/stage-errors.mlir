// RUN: hlsl-opt --split-input-file --verify-diagnostics %s
// What the geometry, tessellation and mesh stages add.

hlsl.func @main() {
  hlsl.return
}
// expected-error @below {{for a geometry shader}}
hlsl.entry_point @main name("main") stage(geometry)

// -----

hlsl.func @main() {
  hlsl.return
}
// expected-error @below {{needs 'patch_function' for a hull shader}}
hlsl.entry_point @main name("main") stage(hull) domain(tri) partitioning(pow2) topology(point) output_vertices(1)

// -----

// expected-error @below {{needs a count for a group of vertices or primitives}}
hlsl.stage_variable @v direction(input) semantic("A") indices(0) group(vertex) : f32

// -----

hlsl.stage_variable @v direction(input) semantic("A") indices(0) group(vertex) count(3) : f32
hlsl.func @f() {
  // expected-error @below {{needs a vertex for a variable with a count}}
  %0 = hlsl.load_input @v : f32
  hlsl.return
}

// -----

hlsl.stage_variable @v direction(input) semantic("A") indices(0) group(vertex) count(3) : f32
hlsl.func @f(%i: si32) {
  // expected-error @below {{needs its indices to be ui32}}
  %0 = hlsl.load_input @v vertex %i : si32 -> f32
  hlsl.return
}

// -----

hlsl.stage_variable @v direction(input) semantic("A") indices(0) group(vertex) count(3) : f32
hlsl.func @f(%i: ui32) {
  // expected-error @below {{needs an output}}
  %0 = hlsl.load_output @v %i : ui32 -> f32
  hlsl.return
}

// -----

hlsl.func @f() {
  // expected-error @below {{gives a pointer to an array of inputs or outputs}}
  %0 = hlsl.stage_memory variables(["v"]) : !hlsl.ptr<f32, input>
  hlsl.return
}

// -----

hlsl.func @f() {
  // expected-error @below {{needs a list of names}}
  %0 = hlsl.stage_memory variables([1]) : !hlsl.ptr<!hlsl.array<3 x f32>, input>
  hlsl.return
}

// -----

hlsl.func @f(%a: f32) {
  // expected-error @below {{needs its stream to be ui32}}
  hlsl.append %a, %a : f32
  hlsl.return
}

// -----

hlsl.func @f(%a: ui32, %b: si32) {
  // expected-error @below {{needs its primitives to be ui32}}
  hlsl.set_mesh_output_counts %a, %b : ui32, si32
  hlsl.return
}

// -----

hlsl.func @f(%a: ui32) {
  // expected-error @below {{needs a pointer to a struct as its payload}}
  hlsl.dispatch_mesh %a, %a, %a, %a : ui32
  hlsl.return
}
