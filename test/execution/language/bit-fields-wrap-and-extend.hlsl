// RUN: hlsl-run %s | FileCheck %s
// RUN: hlsl-run --through-dxil %s | FileCheck %s
// RUN: hlsl-run -Od %s | FileCheck %s
// RUN: hlsl-run --through-dxil -Od %s | FileCheck %s

// A bit-field keeps its low bits, extends them by its own sign, and is the value of an assignment to it.

// hlsl-run: In = 13 -1
// hlsl-run: Out = 0*7
// CHECK: Out = 5 -3 -3 0 -1 5 1
StructuredBuffer<int> In;
RWStructuredBuffer<int> Out;

struct Packed {
  uint low : 3;
  uint high : 29;
};
struct Signed {
  int small : 4;
  int whole : 32;
};

[numthreads(1, 1, 1)]
void main() {
  Packed packed = (Packed)0;
  Signed number = (Signed)0;
  Out[0] = packed.low = In[0];
  Out[1] = number.small = In[0];
  number.whole = In[1];
  Out[2] = number.small;
  packed.high = In[1];
  Out[3] = ++packed.high;
  Out[4] = number.whole;
  Out[5] = packed.low;
  Out[6] = packed.low.xx.y & 3;
}
