// RUN: hlsl-opt --split-input-file --verify-diagnostics %s
// Types that the dialect does not have.

// expected-error @below {{a matrix has 1 to 4 rows and columns of scalars}}
!T = !hlsl.matrix<5x4xf32>

// -----

// expected-error @below {{expected ROWSxCOLUMNSxELEMENT}}
!T = !hlsl.matrix<4xf32>

// -----

// expected-error @below {{an array has at least one element}}
!T = !hlsl.array<0 x f32>

// -----

// expected-error @below {{only an array of resources can be unbounded}}
!T = !hlsl.array<? x f32>

// -----

// expected-error @below {{an array cannot hold}}
!T = !hlsl.array<2 x !hlsl.ptr<f32>>

// -----

// expected-error @below {{a struct cannot hold index}}
!T = !hlsl.struct<S, {a: index}>

// -----

// expected-error @below {{unknown space}}
!T = !hlsl.ptr<f32, heap>

// -----

// expected-error @below {{nothing can point to}}
!T = !hlsl.ptr<!hlsl.ptr<f32>>

// -----

// expected-error @below {{unknown type '!hlsl.tensor'}}
!T = !hlsl.tensor
