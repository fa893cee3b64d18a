// RUN: hlsl-opt --split-input-file --verify-diagnostics %s
// Instructions on pointers and images.

spirv.func @main() {
  %p = spirv.Undef : !spirv.Pointer<Function, !spirv.Struct<S, [], [a, f32]>>
  %i = spirv.Undef : si32
  // expected-error @below {{has an index that names no part of}}
  %0 = spirv.AccessChain %p[%i] : !spirv.Pointer<Function, !spirv.Struct<S, [], [a, f32]>>, si32 -> !spirv.Pointer<Function, f32>
  spirv.return
}

// -----

spirv.func @main() {
  %x = spirv.Undef : f32
  // expected-error @below {{needs a pointer, not f32}}
  %0 = spirv.Load %x : f32
  spirv.return
}

// -----

spirv.func @main() {
  %p = spirv.Undef : !spirv.Pointer<PhysicalStorageBuffer, f32>
  // expected-error @below {{needs an alignment for a device address}}
  %0 = spirv.Load %p : !spirv.Pointer<PhysicalStorageBuffer, f32> -> f32
  spirv.return
}

// -----

spirv.func @main() {
  %p = spirv.Undef : !spirv.Pointer<Input, f32>
  %x = spirv.Undef : f32
  // expected-error @below {{cannot write to Input storage}}
  spirv.Store %p, %x : !spirv.Pointer<Input, f32>, f32
  spirv.return
}

// -----

spirv.func @main() {
  %p = spirv.Undef : !spirv.Pointer<Function, !spirv.Struct<S, [], [a, f32]>>
  // expected-error @below {{needs a member that is a runtime array}}
  %0 = spirv.ArrayLength %p indices(0) : !spirv.Pointer<Function, !spirv.Struct<S, [], [a, f32]>> -> ui32
  spirv.return
}

// -----

spirv.func @main() {
  %a = spirv.Undef : ui64
  // expected-error @below {{gives a pointer to PhysicalStorageBuffer storage}}
  %0 = spirv.ConvertUToPtr %a : ui64 -> !spirv.Pointer<Uniform, f32>
  spirv.return
}

// -----

spirv.func @main() {
  %p = spirv.Undef : !spirv.Pointer<Workgroup, f32>
  %s = spirv.Undef : ui32
  %x = spirv.Undef : f32
  // expected-error @below {{cannot take or give f32}}
  %0 = spirv.AtomicIAdd %p, %s, %s, %x : !spirv.Pointer<Workgroup, f32>, ui32, ui32, f32 -> f32
  spirv.return
}

// -----

spirv.func @main() {
  %s = spirv.Undef : ui32
  // expected-error @below {{needs constants}}
  spirv.MemoryBarrier %s, %s : ui32, ui32
  spirv.return
}

// -----

spirv.func @main() {
  %p = spirv.Undef : !spirv.Pointer<Output, f32>
  // expected-error @below {{needs its input to be !spirv.Pointer<Input, f32>}}
  %0 = spirv.GL.InterpolateAtCentroid %p : !spirv.Pointer<Output, f32> -> f32
  spirv.return
}

// -----

spirv.func @main() {
  %t = spirv.Undef : !spirv.Image<f32, Dim2D, Unknown>
  // expected-error @below {{needs its sampler to be !spirv.Sampler}}
  %0 = spirv.SampledImage %t, %t : !spirv.Image<f32, Dim2D, Unknown>, !spirv.Image<f32, Dim2D, Unknown> -> !spirv.SampledImage<!spirv.Image<f32, Dim2D, Unknown>>
  spirv.return
}

// -----

spirv.func @main() {
  %x = spirv.Undef : f32
  // expected-error @below {{needs an image, not f32}}
  %0 = spirv.ImageQueryLevels %x : f32 -> ui32
  spirv.return
}

// -----

spirv.func @main() {
  %t = spirv.Undef : !spirv.Image<f32, Dim2D, Unknown>
  %c = spirv.Undef : vector<2xsi32>
  // expected-error @below {{needs a constant as its ConstOffset}}
  %0 = spirv.ImageFetch %t, %c ConstOffset %c : !spirv.Image<f32, Dim2D, Unknown>, vector<2xsi32>, vector<2xsi32> -> vector<4xf32>
  spirv.return
}

// -----

spirv.func @main() {
  %p = spirv.Undef : !spirv.Pointer<UniformConstant, !spirv.Image<f32, Dim2D, Unknown>>
  %i = spirv.Undef : si32
  // expected-error @below {{needs a storage image}}
  %0 = spirv.ImageTexelPointer %p, %i, %i : !spirv.Pointer<UniformConstant, !spirv.Image<f32, Dim2D, Unknown>>, si32, si32 -> !spirv.Pointer<Image, f32>
  spirv.return
}
