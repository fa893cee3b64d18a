// RUN: hlsl-run -HV 2018 %s | FileCheck %s
// RUN: hlsl-run --through-dxil -HV 2018 %s | FileCheck %s

// Before HLSL 2021, `&&`, `||` and `?:` evaluate every operand and take vectors, and a loop's variable outlives it.

// hlsl-run: In = 0 1
// hlsl-run: Out = 0*5
// CHECK: Out = 3 20 10 1 4{{$}}
StructuredBuffer<int> In;
RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  int count = 0;
  bool ignored = In[0] && ++count;
  int chosen = In[1] ? ++count : ++count;
  Out[0] = count;
  int2 picked = int2(In[0], In[1]) ? 10 : 20;
  Out[1] = picked.x;
  Out[2] = picked.y;
  Out[3] = (int2(In[0], In[1]) || false).y;
  for (int i = 0; i < 4; i++) {}
  Out[4] = i;
}
