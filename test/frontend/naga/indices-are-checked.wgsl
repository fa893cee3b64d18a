// An index out of range stays inside its array, and nothing is written past a runtime-sized one.
// RUN: hlsl-run %s | FileCheck %s --match-full-lines
// RUN: hlsl-run --through-dxil %s | FileCheck %s --match-full-lines

// hlsl-run: list = uint 1 2 3 10 20 30
// hlsl-run: seen = uint 0*5
struct List { head: array<u32, 2>, guard: u32, tail: array<u32> }
@group(0) @binding(0) var<storage, read_write> list: List;
@group(0) @binding(1) var<storage, read_write> seen: array<u32, 5>;

@compute @workgroup_size(1) fn main(@builtin(local_invocation_index) zero: u32) {
  var local = array(4u, 5u, 6u);
  // CHECK-DAG: seen = uint 3 2 6 8 10
  seen = array(arrayLength(&list.tail), list.head[zero + 2], local[i32(zero) - 1], vec2(7u, 8u)[zero + 9],
               list.tail[zero + 3]);
  // CHECK-DAG: list = uint 1 9 3 10 20 31
  list.head[zero + 2] = 9;
  list.tail[zero + 2] += 1;
  list.tail[zero + 3] = 99;
  list.tail[zero + 0x40000000] = 99;
}
