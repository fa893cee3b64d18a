// SPIR-V becomes DXIL that computes the same.
// RUN: hlslc -spirv -T cs_6_0 %s -Fo %t.spv
// RUN: hlsl-translate --import-spirv --export-dxil %t.spv -o %t.dxil
// RUN: echo 'Numbers = uint 1 6 7 27' > %t.data
// RUN: hlsl-run %t.dxil --data %t.data | FileCheck %s --match-full-lines

RWStructuredBuffer<uint> Numbers;

// CHECK: Numbers = uint 0 8 16 111
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
  uint steps = 0;
  for (uint n = Numbers[i]; n != 1; ++steps)
    n = n % 2 == 0 ? n / 2 : 3 * n + 1;
  Numbers[i] = steps;
}
