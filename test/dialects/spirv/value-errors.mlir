// RUN: hlsl-opt --split-input-file --verify-diagnostics %s
// Instructions on scalars, vectors and composites.

spirv.func @main() {
  %i = spirv.Undef : si32
  // expected-error @below {{cannot take or give si32}}
  %0 = spirv.FAdd %i, %i : si32
  spirv.return
}

// -----

spirv.func @main() {
  %i = spirv.Undef : si32
  %l = spirv.Undef : ui64
  // expected-error @below {{cannot mix si32 and ui64}}
  %0 = spirv.IAdd %i, %l : si32, ui64 -> si32
  spirv.return
}

// -----

spirv.func @main() {
  %i = spirv.Undef : si32
  // expected-error @below {{cannot take or give si32}}
  %0 = spirv.LogicalNot %i : si32
  spirv.return
}

// -----

spirv.func @main() {
  %v = spirv.Undef : vector<2xf32>
  // expected-error @below {{needs its result to be vector<2xi1>}}
  %0 = spirv.FOrdEqual %v, %v : vector<2xf32>, vector<2xf32> -> i1
  spirv.return
}

// -----

spirv.func @main() {
  %x = spirv.Undef : f32
  // expected-error @below {{cannot take or give f32}}
  %0 = spirv.IEqual %x, %x : f32, f32 -> i1
  spirv.return
}

// -----

spirv.func @main() {
  %b = spirv.Undef : i1
  // expected-error @below {{needs a vector}}
  %0 = spirv.Any %b : i1
  spirv.return
}

// -----

spirv.func @main() {
  %x = spirv.Undef : f32
  // expected-error @below {{needs vectors}}
  %0 = spirv.Dot %x, %x : f32
  spirv.return
}

// -----

spirv.func @main() {
  %v = spirv.Undef : vector<2xf32>
  // expected-error @below {{needs its ratio to be f32}}
  %0 = spirv.GL.Refract %v, %v, %v : vector<2xf32>
  spirv.return
}

// -----

spirv.func @main() {
  %b = spirv.Undef : vector<3xi1>
  %v = spirv.Undef : vector<2xf32>
  // expected-error @below {{needs its condition to be vector<2xi1>}}
  %0 = spirv.Select %b, %v, %v : vector<3xi1>, vector<2xf32>, vector<2xf32> -> vector<2xf32>
  spirv.return
}

// -----

spirv.func @main() {
  %i = spirv.Undef : si32
  // expected-error @below {{needs to change the width}}
  %0 = spirv.SConvert %i : si32 -> ui32
  spirv.return
}

// -----

spirv.func @main() {
  %i = spirv.Undef : si32
  // expected-error @below {{cannot change the number of bits}}
  %0 = spirv.Bitcast %i : si32 -> f64
  spirv.return
}

// -----

spirv.func @main() {
  %x = spirv.Undef : f32
  // expected-error @below {{needs its floats to be vector<2xf32>}}
  %0 = spirv.GL.PackHalf2x16 %x : f32 -> ui32
  spirv.return
}

// -----

spirv.func @main() {
  %s = spirv.Undef : ui32
  // expected-error @below {{needs its result to be i1}}
  %0 = spirv.GroupNonUniformElect %s : ui32
  spirv.return
}

// -----

spirv.func @main() {
  %s = spirv.Undef : ui32
  %x = spirv.Undef : f32
  // expected-error @below {{needs its value to be f64}}
  %0 = spirv.GroupNonUniformFAdd %s, %x operation(Reduce) : ui32, f32 -> f64
  spirv.return
}

// -----

spirv.func @main() {
  %s = spirv.Undef : ui32
  %b = spirv.Undef : i1
  // expected-error @below {{needs its result to be vector<4xui32>}}
  %0 = spirv.GroupNonUniformBallot %s, %b : ui32, i1 -> ui32
  spirv.return
}

// -----

spirv.func @main() {
  %s = spirv.Undef : ui32
  // expected-error @below {{needs its value to be vector<4xui32>}}
  %0 = spirv.GroupNonUniformBallotBitCount %s, %s operation(Reduce) : ui32
  spirv.return
}

// -----

spirv.func @main() {
  %v = spirv.Undef : vector<2xf32>
  // expected-error @below {{needs 3 components}}
  %0 = spirv.CompositeConstruct %v : vector<2xf32> -> vector<3xf32>
  spirv.return
}

// -----

spirv.func @main() {
  %x = spirv.Undef : f32
  // expected-error @below {{needs its parts to be [f32, f32]}}
  %0 = spirv.CompositeConstruct %x : f32 -> !spirv.Array<f32, 2>
  spirv.return
}

// -----

spirv.func @main() {
  %v = spirv.Undef : vector<2xf32>
  // expected-error @below {{names no part of vector<2xf32>}}
  %0 = spirv.CompositeExtract %v indices(2) : vector<2xf32> -> f32
  spirv.return
}

// -----

spirv.func @main() {
  %i = spirv.Undef : si32
  %v = spirv.Undef : vector<2xf32>
  // expected-error @below {{needs its part to be f32}}
  %0 = spirv.CompositeInsert %i, %v indices(0) : si32, vector<2xf32> -> vector<2xf32>
  spirv.return
}

// -----

spirv.func @main() {
  %v = spirv.Undef : vector<2xf32>
  // expected-error @below {{needs 2 of its operands' lanes}}
  %0 = spirv.VectorShuffle %v, %v indices(0, 4) : vector<2xf32>
  spirv.return
}

// -----

spirv.func @main() {
  %x = spirv.Undef : f32
  %i = spirv.Undef : si32
  // expected-error @below {{needs a vector, not f32}}
  %0 = spirv.VectorExtractDynamic %x, %i : f32, si32 -> f32
  spirv.return
}

// -----

spirv.func @main() {
  %m = spirv.Undef : !spirv.Matrix<vector<3xf32>, 2>
  // expected-error @below {{needs a matrix, and gives its transpose}}
  %0 = spirv.Transpose %m : !spirv.Matrix<vector<3xf32>, 2>
  spirv.return
}

// -----

spirv.func @main() {
  %m = spirv.Undef : !spirv.Matrix<vector<3xf32>, 2>
  // expected-error @below {{needs a square matrix}}
  %0 = spirv.GL.Determinant %m : !spirv.Matrix<vector<3xf32>, 2> -> f32
  spirv.return
}

// -----

spirv.func @main() {
  %m = spirv.Undef : !spirv.Matrix<vector<3xf32>, 2>
  %v = spirv.Undef : vector<2xf32>
  // expected-error @below {{sizes do not fit}}
  %0 = spirv.VectorTimesMatrix %v, %m : vector<2xf32>, !spirv.Matrix<vector<3xf32>, 2> -> vector<2xf32>
  spirv.return
}
