// RUN: hlsl-opt --split-input-file --verify-diagnostics %s

// expected-error @below {{needs 2 fields for a RaytracingShaderConfig}}
hlsl.subobject name("s") kind(RaytracingShaderConfig) fields([4])

// -----

// expected-error @below {{needs a string that is not empty as field 0}}
hlsl.subobject name("s") kind(GlobalRootSignature) fields([""])

// -----

// expected-error @below {{needs a struct as its signature}}
hlsl.external @f link_name("f") signature(f32)

// -----

// expected-error @below {{needs a member 'return' in its signature for a result}}
hlsl.external @f link_name("f") result(f32)

// -----

hlsl.external @f link_name("f") signature(!hlsl.struct<f, {x: f32}>)
hlsl.func @main() {
  // expected-error @below {{arguments}}
  hlsl.call_external @f()
  hlsl.return
}

// -----

hlsl.func @main() {
  // expected-error @below {{must be in the function of an entry point that has this parameter}}
  %0 = hlsl.parameter index(0) : f32
  hlsl.return
}

// -----

hlsl.entry_point @main name("main") stage(library) parameters(!hlsl.struct<f, {x: f32}>)
hlsl.func @main() {
  %0 = hlsl.parameter index(0) : f32
  // expected-error @below {{needs a parameter that is 'out' or 'inout'}}
  hlsl.set_parameter %0 index(0) : f32
  hlsl.return
}
