// Counts values by their size, first in workgroup memory, which WGSL starts as zero.
//
// hlsl-run: values = uint 3 14 15 9 26 5 35 8 9 79
// hlsl-run: counts = uint 0*4

override bin_width = 10u;

@group(0) @binding(0) var<storage> values: array<u32>;
@group(0) @binding(1) var<storage, read_write> counts: array<atomic<u32>, 4>;
var<workgroup> bins: array<atomic<u32>, 4>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  if id.x < arrayLength(&values) {
    atomicAdd(&bins[min(values[id.x] / bin_width, 3u)], 1u);
  }
  workgroupBarrier();
  if thread < 4 {
    atomicAdd(&counts[thread], atomicLoad(&bins[thread]));
  }
}
