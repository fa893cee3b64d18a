// RUN: hlsl-run %s | FileCheck %s
// RUN: hlsl-run --through-dxil %s | FileCheck %s

// The variable that the condition of a `for` declares is in scope in its step.

// hlsl-run: In = 3
// hlsl-run: Out = 0*1
// CHECK: Out = 6{{$}}
StructuredBuffer<int> In;
RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  int left = In[0];
  for (; int now = left; Out[0] += now) left--;
}
