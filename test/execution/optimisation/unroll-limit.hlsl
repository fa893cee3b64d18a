// RUN: hlsl-run %s | FileCheck %s
// RUN: hlsl-run --through-dxil %s | FileCheck %s
// RUN: hlsl-run -Od %s | FileCheck %s
// RUN: hlsl-run --through-dxil -Od %s | FileCheck %s

// `[unroll(n)]` ends a loop after n iterations. A plain `[unroll]` loop whose bound is unknown stays a loop for
// Vulkan; for DXIL it is an error.

RWStructuredBuffer<uint> Out; // hlsl-run: Out = 2 9 0 0 0
// CHECK: Out = 2 9 2 4 9

uint limited(uint count) {
  uint done = 0;
  [unroll(4)] for (uint i = 0; i < count; i++) {
    done++;
    if (i == 1) continue;
  }
  return done;
}

[numthreads(1, 1, 1)] void main() {
  Out[2] = limited(Out[0]);
  Out[3] = limited(Out[1]);
#ifdef __spirv__
  [unroll]
#endif
  for (uint i = 0; i < Out[1]; i++) Out[4]++;
}
