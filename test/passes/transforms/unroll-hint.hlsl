// SPIR-V can pass [unroll] on to the driver, and does where unrolling here would only make copies.

// RUN: hlslc -T cs_6_0 -spirv %s -Fo - | spirv-dis | FileCheck %s --implicit-check-not OpLoopMerge
// RUN: hlsl-translate --import-hlsl -T cs_6_0 %s | hlsl-opt --lower-to=dx | FileCheck %s --check-prefix DXIL

RWStructuredBuffer<uint> Out;
groupshared uint sums[256];

// DXIL-COUNT-8: dx.barrier
// DXIL-COUNT-6: dx.loop
[numthreads(256, 1, 1)] void main(uint i : SV_GroupIndex) {
  // CHECK: OpLoopMerge {{.*}} Unroll
  [unroll] for (uint step = 128; step > 0; step >>= 1) {
    sums[i] += sums[i ^ step];
    GroupMemoryBarrierWithGroupSync();
  }
  // CHECK: OpLoopMerge {{.*}} Unroll
  // CHECK: OpLoopMerge {{.*}} None
  [unroll] for (uint row = 0; row < 6; row++)
    while (Out[row] > i)
      Out[row] -= sums[row];
  [unroll] for (uint k = 0; k < 40; k++)
    Out[k] += sums[k];
}
