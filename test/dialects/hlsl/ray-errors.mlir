// RUN: hlsl-opt --split-input-file --verify-diagnostics %s

hlsl.func @main(%query: f32) {
  // expected-error @below {{query}}
  hlsl.ray_query_abort %query : f32
  hlsl.return
}

// -----

hlsl.func @main(%query: ui32) {
  // expected-error @below {{cannot give this 'flags'}}
  %flags = hlsl.ray_query_value %query kind(flags) committed : ui32
  hlsl.return
}

// -----

hlsl.func @main() {
  // expected-error @below {{results}}
  %origin = hlsl.ray_value kind(world_origin) : f32
  hlsl.return
}

// -----

hlsl.func @main(%shader: ui32) {
  // expected-error @below {{needs a struct of numbers as its payload, not ui32}}
  %after = hlsl.call_shader %shader, %shader : ui32
  hlsl.return
}

// -----

hlsl.func @main(%n: ui32, %v: vector<3xf32>, %t: f32) {
  // expected-error @below {{needs an acceleration structure, not ui32}}
  hlsl.trace_ray_inline %n, %n, %n, %n, %v, %t, %v, %t query_flags(0) : ui32, ui32, ui32, ui32, vector<3xf32>, f32, vector<3xf32>, f32
  hlsl.return
}
