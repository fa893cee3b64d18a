// RUN: hlsl-run %s | FileCheck %s
// RUN: hlsl-run --through-dxil %s | FileCheck %s

// An array parameter without a length takes arrays of any length.

// hlsl-run: In = 4 5
// hlsl-run: Out = 0*2
// CHECK: Out = 4 15{{$}}
StructuredBuffer<int> In;
RWStructuredBuffer<int> Out;

int second(int items[]) { return items[1]; }

[numthreads(1, 1, 1)]
void main() {
  int two[2] = {0, In[0]};
  int three[3] = {0, In[1] * 3, 0};
  Out[0] = second(two);
  Out[1] = second(three);
}
