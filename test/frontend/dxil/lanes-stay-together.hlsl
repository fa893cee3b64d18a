// Code before a `break` runs with the lanes of its own round, and code after the loop with all of them.

// RUN: hlsl-run --through-dxil %s | FileCheck %s --match-full-lines

// hlsl-run: Keys = 3 1 3 2 1 3 2 7
// hlsl-run: Out = 0*8
// CHECK: Out = 83 82 83 82 82 83 82 81
StructuredBuffer<uint> Keys;
RWStructuredBuffer<uint> Out;

[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
  for (;;) {
    if (WaveReadLaneFirst(Keys[i]) == Keys[i]) {
      Out[i] = WaveActiveCountBits(true);
      break;
    }
  }
  Out[i] += 10 * WaveActiveCountBits(true);
}
