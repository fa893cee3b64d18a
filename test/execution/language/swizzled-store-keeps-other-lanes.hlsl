// RUN: hlsl-run %s | FileCheck %s
// RUN: hlsl-run --through-dxil %s | FileCheck %s
// RUN: hlsl-run -Od %s | FileCheck %s
// RUN: hlsl-run --through-dxil -Od %s | FileCheck %s

// Threads that write different components of one shared vector do not overwrite each other, even inside a method.

// hlsl-run: Out = 0*8
// CHECK: Out = 1 2 3 4 5 6 7 8
RWStructuredBuffer<int4> Out;

struct Cell {
  int4 value;
  void fill(uint thread) {
    if (thread == 0) value.xy = int2(5, 6);
    GroupMemoryBarrier();
    if (thread == 1) value.zw = int2(7, 8);
  }
};
groupshared Cell cell;

[numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex) {
  Out[0].xyzw[thread] = thread + 1;
  cell.fill(thread);
  GroupMemoryBarrierWithGroupSync();
  Out[1] = cell.value;
}
