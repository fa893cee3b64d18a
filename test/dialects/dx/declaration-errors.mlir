// RUN: hlsl-opt --split-input-file --verify-diagnostics %s
// Types and declarations.

// expected-error @below {{this dialect has only !dx.handle}}
!T = !dx.texture

// -----

// expected-error @below {{cannot have parameters or a result}}
dx.func @main(%a: i32) {
  dx.return
}

// -----

// expected-error @below {{needs three numbers for 'threads'}}
dx.func @main() threads(8, 8) {
  dx.return
}

// -----

// expected-error @below {{needs a scalar and 1 to 4 components}}
dx.resource @T kind(typed_buffer) scalar(float) components(5) register(0)

// -----

// expected-error @below {{needs 'feedback' exactly if}}
dx.resource @T kind(feedback_texture_2d) access(write) register(0)

// -----

// expected-error @below {{can only count in a writable structured buffer}}
dx.resource @T kind(structured_buffer) size(4) counter register(0)

// -----

// expected-error @below {{none past the last}}
dx.resource @T kind(sampler) register(4294967294) count(3)

// -----

// expected-error @below {{needs rows within 32 registers}}
dx.input @a semantic("A") indices(0, 1) scalar(float) components(1) register(31)

// -----

// expected-error @below {{needs components within the four of a register}}
dx.output @a semantic("A") indices(0) scalar(float) components(3) register(0) column(2)

// -----

// expected-error @below {{needs an array of signless numbers}}
dx.global @g memory(groupshared) : !hlsl.array<2 x i1>

// -----

// expected-error @below {{must be groupshared, or constant or private with a value}}
dx.global @g memory(constant) : !hlsl.array<2 x f32>

// -----

// expected-error @below {{needs 2 values}}
dx.global @g memory(constant) initial([1.0]) : !hlsl.array<2 x f32>

// -----

// expected-error @below {{needs another function as its patch function}}
dx.func @main() patch_function(@main) {
  dx.return
}

// -----

// expected-error @below {{needs one of 4 streams}}
dx.output @out semantic("A") indices(0) scalar(float) components(1) register(0) stream(4)

// -----

// expected-error @below {{needs a struct of signless numbers, and no value}}
dx.global @payload memory(payload) : !hlsl.array<2 x f32>
