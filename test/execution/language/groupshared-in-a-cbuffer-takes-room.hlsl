// RUN: hlsl-run %s | FileCheck %s
// RUN: hlsl-run --through-dxil %s | FileCheck %s

// As in DXC, the members after a `groupshared` variable in a constant buffer lie behind it.

// hlsl-run: Constants = int 1 2 3
// hlsl-run: Out = 0 0
// CHECK: Out = 1 3
cbuffer Constants {
  int before;
  groupshared int between;
  int after;
};
RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  Out[0] = before;
  Out[1] = after;
}
