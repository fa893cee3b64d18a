// Buffers have WGSL's offsets, which are not HLSL's. Each word of the inputs holds its own index.
// RUN: hlsl-run %s | FileCheck %s --match-full-lines
// RUN: hlsl-run --through-dxil %s | FileCheck %s --match-full-lines

// hlsl-run: constants = float 0..36
// hlsl-run: stored = float 0..36
// hlsl-run: read = float 0*10
// hlsl-run: copy = float -1*36
struct Inner { a: f32, b: vec2f }
struct Block {
  first: f32,
  narrow: mat3x2f,
  point: vec3f,
  after: f32,
  wide: mat2x3f,
  inner: array<Inner, 3>,
  last: f32,
}
@group(0) @binding(0) var<uniform> constants: Block;
@group(0) @binding(1) var<storage> stored: Block;
@group(1) @binding(0) var<storage, read_write> read: array<f32, 10>;
@group(1) @binding(1) var<storage, read_write> copy: Block;

@compute @workgroup_size(1) fn main(@builtin(local_invocation_index) zero: u32) {
  let one = zero + 1;
  // CHECK-DAG: read = float 5 6 11 17 27 5 17 27 40 46
  let product = constants.narrow * vec3f(1, 0, 0) + vec2f(1, 0) * 38 + vec2f(0, 43);
  read = array(constants.narrow[one][one], constants.narrow[one + 1].x, constants.after, constants.wide[one].y,
               constants.inner[one].b[one], stored.narrow[one].y, stored.wide[one][one], stored.inner[one].b.y,
               product.x, product.y);
  // Padding is not written.
  // CHECK-DAG: copy = float 0 -1 2 3 4 5 6 7 8 9 10 11 12 13 14 -1 16 17 18 -1 20 -1 22 23 24 -1 26 27 28 -1 30 31 32 -1 -1 -1
  copy = constants;
}
