// Variables start as zero in each group and in each turn of a loop, and atomics work in both memories.
// RUN: hlsl-run %s | FileCheck %s --match-full-lines
// RUN: hlsl-run --through-dxil %s | FileCheck %s --match-full-lines

// RUN: hlsl-translate --import-wgsl %s | FileCheck %s --check-prefix=IR
// IR: hlsl.loop
// IR: hlsl.store
// IR: hlsl.group_memory_barrier_with_group_sync
// IR: hlsl.call @main

// hlsl-run: dispatch 3
// hlsl-run: totals = int 0 0 100 5 0
struct Shared { grid: array<array<i32, 5>, 3>, count: atomic<i32> }
var<workgroup> memory: Shared;
var<private> start = 2;
var<private> unset: i32;
@group(0) @binding(0) var<storage, read_write> totals: array<atomic<i32>>;

@compute @workgroup_size(4) fn main(@builtin(local_invocation_id) thread: vec3u) {
  var sum = unset;
  for (var i = 0; i < 15; i++) {
    var fresh: i32;
    sum += fresh + memory.grid[i / 5][i % 5];
    fresh = 1;
  }
  atomicAdd(&memory.count, start);
  workgroupBarrier();
  for (var i = 0; i < 15; i++) { memory.grid[i / 5][i % 5] = 1000; }

  // CHECK: totals = int 0 96 88 6 1
  atomicAdd(&totals[0], sum);
  atomicAdd(&totals[1], atomicLoad(&memory.count));
  atomicSub(&totals[2], 1);
  if atomicCompareExchangeWeak(&totals[3], 5, 6).exchanged { atomicAdd(&totals[4], 1); }
}
