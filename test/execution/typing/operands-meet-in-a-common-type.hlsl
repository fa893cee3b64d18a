// RUN: hlsl-run %s | FileCheck %s
// RUN: hlsl-run --through-dxil %s | FileCheck %s

// Unsigned wins over signed and float over integer, a scalar splats, and the longer vector is truncated.

// hlsl-run: In = -1 3 1
// hlsl-run: Out = 0*10
// CHECK: Out = 0 2 7 22 1 -2 4 7 -1 1{{$}}
StructuredBuffer<int> In;
RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  int i = In[0];
  uint u = In[1];
  bool b = In[2];
  Out[0] = i < u;
  Out[1] = b + b;
  Out[2] = u * 2.5f;
  Out[3] = (int3(1, 2, u) + int2(10, 20)).y;
  Out[4] = b & b;
  Out[5] = ~b;
  Out[6] = (int2x2(1, 2, u, 4) * b)._22;
  int scaled = u;
  scaled *= 2.5f;
  Out[7] = scaled;
  Out[8] = i >> u;
  Out[9] = ((int64_t)i + u) / 2;
}
