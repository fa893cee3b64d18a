// Scans, reductions and shuffles across four lanes.
// RUN: hlsl-run %s | FileCheck %s --match-full-lines
// RUN: hlsl-run --through-dxil %s | FileCheck %s --match-full-lines

// hlsl-run: out = int 0*16
@group(0) @binding(0) var<storage, read_write> out: array<vec4i>;

@compute @workgroup_size(4) fn main(@builtin(subgroup_invocation_id) lane: u32) {
  let n = i32(lane) + 1;
  // CHECK: out = int 1 1 7 2 3 1 7 1 6 2 7 4 10 6 7 3
  out[lane] = vec4(subgroupInclusiveAdd(n), subgroupExclusiveMul(n), subgroupOr(n), subgroupShuffleXor(n, 1u));
}
