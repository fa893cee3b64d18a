// RUN: hlsl-run %s | FileCheck %s
// RUN: hlsl-run --through-dxil %s | FileCheck %s

// Before HLSL 202x a literal is computed in 64 bits, and then takes the type of the other operand.

// hlsl-run: In = 1 -7 40
// hlsl-run: Out = 0*10
// CHECK: Out = 4 1 -3 1 16777217 3 256 -2 1000 1{{$}}
StructuredBuffer<int> In;
RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  Out[0] = (1 << 40) >> 38;
  Out[1] = 0xffffffff > 0;
  Out[2] = In[1] / 2;
  Out[3] = (uint)In[1] / 2 > 100;
  Out[4] = 16777216.0 + 1.0;
  Out[5] = (In[0] ? 7 : 9) / 2;
  Out[6] = 1 << In[2];
  Out[7] = -(In[0] ? 2.5 : 1);
  Out[8] = pow(10.0, 3.0);
  Out[9] = (In[0] ? 0x80000000 : 1) > 0u;
}
