// RUN: hlsl-opt %s --split-input-file --verify-diagnostics

hlsl.func @f(%x: f32) {
  // expected-error @+1 {{needs a list of fields that names each operand once}}
  hlsl.inline_spirv %x opcode(62) fields([1]) : f32 -> ()
  hlsl.return
}

// -----

hlsl.func @f() {
  // expected-error @+1 {{needs an opcode of 16 bits}}
  hlsl.inline_spirv opcode(65536) fields([])
  hlsl.return
}

// -----

// expected-error @+1 {{needs a storage class in the space 'spirv', and in no other}}
hlsl.global @g space(spirv) : f32

// -----

hlsl.func @f(%bytes: !resource.byte_address_buffer, %i: ui32) {
  // expected-error @+1 {{cannot point into a byte-address buffer}}
  %p = resource.address %bytes[%i] : !resource.byte_address_buffer, ui32 -> !hlsl.ptr<ui32, spirv>
  hlsl.return
}
