// RUN: hlsl-translate --import-hlsl -T cs_6_0 %s | hlsl-opt --lower-to=resource --hlsl-dce | FileCheck %s
// RUN: hlsl-translate --import-hlsl -T cs_6_0 -Od %s | hlsl-opt --lower-to=resource --hlsl-dce | FileCheck %s

// The bound of the second loop is known only once the first is unrolled, and its array split and promoted.

// CHECK-NOT: {{hlsl.variable|hlsl.loop}}
// CHECK:     hlsl.constant 36
// CHECK-NOT: {{hlsl.variable|hlsl.loop}}
RWStructuredBuffer<uint> Out;

[numthreads(1, 1, 1)] void main() {
  uint squares[4], sum = 0;
  [unroll] for (uint i = 0; i < 4; i++) squares[i] = i * i;
  [unroll] for (uint j = 0; j < squares[3]; j++) sum += j;
  Out[0] = sum;
}
