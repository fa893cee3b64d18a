// Halves share the words of a uniform buffer. Each holds its own index.
// RUN: hlsl-run %s | FileCheck %s --match-full-lines
// RUN: hlsl-run --through-dxil %s | FileCheck %s --match-full-lines

// hlsl-run: constants = half 0..16
// hlsl-run: read = float 0*5
enable f16;
struct Block { first: f16, second: f16, narrow: mat3x2h, point: vec3h, last: f16, pair: vec2h }
@group(0) @binding(0) var<uniform> constants: Block;
@group(0) @binding(1) var<storage, read_write> read: array<f32, 5>;

@compute @workgroup_size(1) fn main(@builtin(local_invocation_index) zero: u32) {
  // CHECK: read = float 1 7 9 11 13
  read = array(f32(constants.second), f32(constants.narrow[zero + 2].y), f32(constants.point[zero + 1]),
               f32(constants.last), f32(constants.pair.y));
}
