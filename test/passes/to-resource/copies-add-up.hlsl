// RUN: not hlslc -T cs_6_0 -spirv -Fo %t %s 2>&1 | FileCheck %s
// Each copy is within the limit for one, and the first two just reach that for a function.

struct Large { float4x4 matrices[16384]; };
RWStructuredBuffer<Large> Values;

[numthreads(1, 1, 1)]
void main() {
  Values[0] = Values[1];
  Values[1] = Values[2];
  // CHECK: [[@LINE+1]]:{{[0-9]+}}: error: cannot copy more than 1048576 scalars to or from resources in one function
  Values[2] = Values[3];
}
