// RUN: hlsl-run -fvk-use-dx-layout %s | FileCheck %s

// SPIR-V has no matrix of integers, nor one with a single row. They still lie in buffers as HLSL says.

// hlsl-run: Constants = int 1 4 0 0  2 5 0 0  3 6 0 0  7 0 0 0  8 1
// hlsl-run: Out = int 0*14
// CHECK: Out = int 1 4 2 5 3 8 1 2 3 4 5 6 4 8
cbuffer Constants {
  int2x3 columns;
  int1x2 spread;
  int index;
};
struct Results {
  int2x3 columns;
  row_major int2x3 rows;
  int2 picked;
};
RWStructuredBuffer<Results> Out;

[numthreads(1, 1, 1)]
void main() {
  Out[0].columns = columns;
  Out[0].columns[index][index + 1] = spread[0][index];
  Out[0].rows = columns;
  Out[0].picked = int2(columns[index].x, spread._m01);
}
