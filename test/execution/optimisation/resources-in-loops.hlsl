// RUN: hlsl-run %s | FileCheck %s
// RUN: hlsl-run --through-dxil %s | FileCheck %s
// RUN: hlsl-run -Od %s | FileCheck %s
// RUN: hlsl-run --through-dxil -Od %s | FileCheck %s
// RUN: hlslc -T cs_6_0 -Od %s -Fo %t

// A loop over distinct resources is unrolled without being asked, even when they are inside structs.

RWStructuredBuffer<uint> A; // hlsl-run: A = 1 0
RWStructuredBuffer<uint> B; // hlsl-run: B = 2 0
// CHECK: A = 11 1
// CHECK: B = 22 2

struct Target {
  RWStructuredBuffer<uint> buffer;
  uint amount;
};

[numthreads(1, 1, 1)] void main() {
  Target targets[2];
  for (uint i = 0; i < 2; i++) {
    if (i == 0) targets[i].buffer = A;
    else targets[i].buffer = B;
    targets[i].amount = 10 * (i + 1);
  }
  for (uint j = 0; j < 2; j++) {
    targets[j].buffer[1] = targets[j].buffer[0];
    targets[j].buffer[0] += targets[j].amount;
  }
}
