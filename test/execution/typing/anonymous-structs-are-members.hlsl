// RUN: hlsl-run %s | FileCheck %s
// RUN: hlsl-run --through-dxil %s | FileCheck %s

// A struct with no name inside another takes room, and its fields are named directly.

// hlsl-run: In = 1 2 3 4
// hlsl-run: Out = 0*4
// CHECK: Out = 16 4 5 3{{$}}
StructuredBuffer<int> In;
RWStructuredBuffer<int> Out;

struct Outer {
  int first;
  struct { int second; int third; };
  struct { int last; };
  int inner_sum() { return second + third; }
};

[numthreads(1, 1, 1)]
void main() {
  Outer outer = {In[0], In[1], In[2], In[3]};
  Out[0] = sizeof(Outer);
  Out[1] = outer.last;
  Out[2] = outer.inner_sum();
  outer.second += outer.first;
  Out[3] = outer.second;
}
