// RUN: hlsl-opt --split-input-file --verify-diagnostics %s

// expected-error @below {{needs a struct of numbers as its signature}}
dx.external @f link_name("f") signature(f32)

// -----

dx.func @main() stage(library) parameters(!hlsl.struct<f, {x: f32}>) {
  // expected-error @below {{names a scalar that it cannot access}}
  %0 = dx.load_parameter index(0) scalar(1) : f32
  dx.return
}

// -----

dx.func @main() {
  // expected-error @below {{must name an external function}}
  dx.call @main()
  dx.return
}
