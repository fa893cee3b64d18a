// RUN: hlsl-run -HV 202x %s | FileCheck %s
// RUN: hlsl-run --through-dxil -HV 202x %s | FileCheck %s

// In HLSL 202x a literal has the first of C's types that holds it.

// hlsl-run: In = 1
// hlsl-run: Out = 0*7
// CHECK: Out = 4 8 4 8 16777216 0 1{{$}}
StructuredBuffer<int> In;
RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  Out[0] = sizeof(1);
  Out[1] = sizeof(2147483648);
  Out[2] = sizeof(0x80000000);
  Out[3] = sizeof(1l);
  Out[4] = 16777216.0 + 1.0;
  Out[5] = -In[0] < 0x80000000;
  Out[6] = In[0] - 2147483648 < 0;
}
