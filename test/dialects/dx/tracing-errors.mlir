// RUN: hlsl-opt --split-input-file --verify-diagnostics %s
// The operations that run other shaders take a struct as its scalars.

dx.func @main() {
  %i = dx.undefined : i32
  // expected-error @below {{needs a struct of numbers, not ui32}}
  %0 = dx.call_shader %i, %i type(ui32) : i32
  dx.return
}

// -----

dx.func @main() {
  %i = dx.undefined : i32
  // expected-error @below {{operands}}
  %0 = dx.call_shader %i, %i type(!hlsl.struct<Payload, {distance: f32}>) : i32
  dx.return
}

// -----

dx.func @main() {
  %i = dx.undefined : i32
  %f = dx.undefined : f32
  // expected-error @below {{results}}
  %0 = dx.report_hit %f, %i, %f type(!hlsl.struct<Attributes, {place: f32}>) : f32, i32, f32 -> f32
  dx.return
}
