// RUN: hlsl-opt --split-input-file --verify-diagnostics %s
// Handles that do not exist.

// expected-error @below {{unknown kind of resource}}
!T = !resource.queue<f32>

// -----

// expected-error @below {{this type is spelt !resource.structured_buffer<f32, write>}}
!T = !resource.structured_buffer<write, f32>

// -----

// expected-error @below {{needs an element type}}
!T = !resource.structured_buffer

// -----

// expected-error @below {{cannot have an element type}}
!T = !resource.sampler<f32>

// -----

// expected-error @below {{says what it records}}
!T = !resource.feedback_texture_2d<write>

// -----

// expected-error @below {{has no sample count}}
!T = !resource.texture_2d<f32, 4>

// -----

// expected-error @below {{cannot be writable}}
!T = !resource.texture_cube<f32, write>

// -----

// expected-error @below {{can hold only numbers}}
!T = !resource.structured_buffer<!resource.sampler>

// -----

// expected-error @below {{a texel is one to four scalars of one type}}
!T = !resource.typed_buffer<!hlsl.matrix<2x3xf32>>

// -----

// expected-error @below {{a texel is one to four scalars of one type}}
!T = !resource.typed_buffer<!hlsl.struct<S, {a: f32, b: ui32}>>

// -----

// expected-error @below {{holds a struct}}
!T = !resource.constant_buffer<f32>
