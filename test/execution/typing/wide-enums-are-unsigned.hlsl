// RUN: hlsl-run %s | FileCheck %s
// RUN: hlsl-run --through-dxil %s | FileCheck %s

// An enum with a value above the largest `int` is unsigned.

// hlsl-run: In = 4
// hlsl-run: Out = 0*4
// CHECK: Out = 134217728 134217728 1 -1{{$}}
StructuredBuffer<int> In;
RWStructuredBuffer<int> Out;

enum Flags { Low = 1, High = 0x80000000, Shifted = High >> 4 };
enum Small { One = 1, Two = 2 };

[numthreads(1, 1, 1)]
void main() {
  Flags flags = High;
  Out[0] = Shifted;
  Out[1] = flags >> In[0];
  Out[2] = flags > Low;
  Out[3] = (One - Two) >> In[0];
}
