// RUN: hlsl-opt --split-input-file --verify-diagnostics %s
// Handles, memory and what passes through control flow.

dx.input @in semantic("A") indices(0) scalar(float) components(2) register(0)
dx.func @main() {
  %i = dx.undefined : i32
  // expected-error @below {{must name a resource}}
  %h = dx.create_handle @in %i : i32 -> !dx.handle
  dx.return
}

// -----

dx.resource @T kind(byte_address_buffer) register(0)
dx.func @main() {
  %f = dx.undefined : f32
  // expected-error @below {{needs its operand to be i32}}
  %h = dx.create_handle @T %f : f32 -> !dx.handle
  dx.return
}

// -----

dx.func @main() {
  %i = dx.undefined : i32
  // expected-error @below {{needs a scalar and 1 to 4 components}}
  %h = dx.create_handle_from_heap %i kind(texture_2d) : i32 -> !dx.handle
  dx.return
}

// -----

dx.resource @T kind(byte_address_buffer) register(0)
dx.func @main() {
  %i = dx.undefined : i32
  %h = dx.create_handle @T %i : i32 -> !dx.handle
  // expected-error @below {{takes only signless scalars, not !dx.handle}}
  %0 = dx.scope %label -> !dx.handle {
    dx.yield %h : !dx.handle
  }
  dx.return
}

// -----

dx.func @main() {
  // expected-error @below {{needs a pointer to an array of numbers}}
  %0 = dx.allocate : !hlsl.ptr<f32>
  dx.return
}

// -----

dx.func @main() {
  // expected-error @below {{gives a pointer to local memory}}
  %0 = dx.allocate : !hlsl.ptr<!hlsl.array<2 x f32>, groupshared>
  dx.return
}

// -----

!P = !hlsl.ptr<!hlsl.array<2 x f32>>
dx.resource @T kind(byte_address_buffer) register(0)
dx.func @main() {
  // expected-error @below {{must name a global}}
  %0 = dx.address_of @T : !P
  dx.return
}

// -----

!P = !hlsl.ptr<!hlsl.array<2 x f32>>
dx.func @main() {
  %i = dx.undefined : i32
  %m = dx.allocate : !P
  // expected-error @below {{needs its result to be f32}}
  %0 = dx.load %m[%i] : !P, i32 -> i32
  dx.return
}

// -----

!P = !hlsl.ptr<!hlsl.array<2 x f32>>
dx.func @main() {
  %f = dx.undefined : f32
  %m = dx.allocate : !P
  // expected-error @below {{needs its path to be i32}}
  dx.store %m, %f[%f] : !P, f32, f32
  dx.return
}

// -----

!P = !hlsl.ptr<!hlsl.array<2 x f32>>
dx.func @main() {
  %i = dx.undefined : i32
  %m = dx.allocate : !P
  // expected-error @below {{needs groupshared memory}}
  %0 = dx.atomic %m, %i[%i] operation(add) : !P, i32, i32 -> i32
  dx.return
}

// -----

!P = !hlsl.ptr<!hlsl.array<2 x f32>>
dx.func @main() {
  %i = dx.undefined : i32
  %f = dx.undefined : f32
  %m = dx.allocate : !P
  // expected-error @below {{works on an integer of 32 or 64 bits}}
  %0 = dx.compare_exchange %m, %f, %f[%i] : !P, f32, f32, i32 -> f32
  dx.return
}

// -----

!P = !hlsl.ptr<!hlsl.array<1 x f32>, constant>
dx.global @g memory(constant) initial([1.0]) : !hlsl.array<1 x f32>
dx.func @main() {
  %i = dx.undefined : i32
  %f = dx.undefined : f32
  %m = dx.address_of @g : !P
  // expected-error @below {{cannot write to a constant}}
  dx.store %m, %f[%i] : !P, f32, i32
  dx.return
}

// -----

!P = !hlsl.ptr<!hlsl.array<2 x f32>>
dx.func @main() {
  %i = dx.undefined : i32
  %m = dx.allocate : !P
  // expected-error @below {{needs a pointer to the payload}}
  dx.dispatch_mesh %i, %i, %i, %m : i32, i32, i32, !P
  dx.return
}

// -----

!P = !hlsl.ptr<!hlsl.array<2 x f32>>
dx.func @main() {
  %i = dx.undefined : i32
  %m = dx.allocate : !P
  // expected-error @below {{has a path that names no part of f32}}
  %0 = dx.load %m[%i, %i] : !P, i32, i32 -> f32
  dx.return
}
