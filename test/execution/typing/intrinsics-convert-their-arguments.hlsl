// RUN: hlsl-run %s | FileCheck %s
// RUN: hlsl-run --through-dxil %s | FileCheck %s

// An intrinsic works in the common type and the smallest shape of its arguments.

// hlsl-run: In = -2 3 9
// hlsl-run: Out = 0*9
// CHECK: Out = 3 -2 3 12 22 -18 1 3 31{{$}}
StructuredBuffer<int> In;
RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  int i = In[0];
  uint u = In[1];
  Out[0] = max(i, 3);
  Out[1] = max(i, u);
  Out[2] = sqrt(In[2]);
  Out[3] = dot(int3(1, 2, u), int2(i, 7));
  Out[4] = mul(int3(u, 4, 100), int2x2(1, 2, 3, 4)).y;
  Out[5] = mul(i, int2(1, In[2])).y;
  Out[6] = lerp(0, 2, u / 6.0f);
  int whole;
  modf(u + 0.5f, whole);
  Out[7] = whole;
  Out[8] = firstbithigh(0x80000000);
}
