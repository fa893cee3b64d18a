// RUN: hlsl-run %s | FileCheck %s
// RUN: hlsl-run --through-dxil %s | FileCheck %s
// RUN: hlsl-run -Od %s | FileCheck %s
// RUN: hlsl-run --through-dxil -Od %s | FileCheck %s

// A cast takes the integers that hold bit-fields whole. An initialiser list has a value for each field.

// hlsl-run: In = hex 0x01020304
// hlsl-run: Out = hex 0*5
// CHECK: Out = hex 0x08070605 0x00000003 0x00000807 0x01020304 0x08070605
StructuredBuffer<uint> In;
RWStructuredBuffer<uint> Out;

struct Bytes {
  uint r : 8, g : 8, b : 8, a : 8;
};
struct Halves {
  uint low : 16, high : 16;
};
struct Pair {
  Bytes first, second;
};

[numthreads(1, 1, 1)]
void main() {
  Bytes listed = {5, 6, 7, 8};
  Pair pair = {(Bytes)In[0], listed};
  Out[0] = (uint)listed;
  Out[1] = pair.first.g;
  Out[2] = ((Halves)listed).high;
  uint2 words = (uint2)pair;
  Out[3] = words.x;
  Out[4] = words.y;
}
