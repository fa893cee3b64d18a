// RUN: hlsl-opt --split-input-file --verify-diagnostics %s
// Types.

// expected-error @below {{unknown type, or malformed parameters}}
!T = !spirv.Queue

// -----

// expected-error @below {{a matrix is two to four vectors of floats}}
!T = !spirv.Matrix<vector<4xsi32>, 4>

// -----

// expected-error @below {{an array has elements}}
!T = !spirv.Array<f32, 0>

// -----

// expected-error @below {{i32 is not a type of SPIR-V}}
!T = !spirv.Array<i32, 2>

// -----

// expected-error @below {{unknown type, or malformed parameters}}
!T = !spirv.Struct<S, [], [a, f32, [Ofset, 0]]>

// -----

// expected-error @below {{an image has components of 32 or 64 bits}}
!T = !spirv.Image<f16, Dim2D, Unknown>

// -----

// expected-error @below {{this type is spelt !spirv.Image<f32, Dim2D, Unknown, arrayed, storage>}}
!T = !spirv.Image<f32, Dim2D, Unknown, storage, arrayed>

// -----

// expected-error @below {{only an image without 'storage' can be sampled}}
!T = !spirv.SampledImage<!spirv.Image<f32, Dim2D, R32f, storage>>
