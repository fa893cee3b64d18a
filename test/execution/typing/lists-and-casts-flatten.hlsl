// RUN: hlsl-run %s | FileCheck %s
// RUN: hlsl-run --through-dxil %s | FileCheck %s

// Initialiser lists and casts take values apart into scalars, whatever their braces and types.

// hlsl-run: In = 1 2 3
// hlsl-run: Out = 0*11
// CHECK: Out = 3 4 3 2 5 3 3 12 9 3 2{{$}}
StructuredBuffer<int> In;
RWStructuredBuffer<int> Out;

struct Inner { float x; int2 y; };
struct Outer : Inner { int z[2]; };

[numthreads(1, 1, 1)]
void main() {
  int3 v = int3(In[0], In[1], In[2]);
  Outer outer = {v, {4}, 5.5};
  Out[0] = outer.y.y;
  Out[1] = outer.z[0];
  int2 pairs[] = {outer, v.x};
  Out[2] = sizeof(pairs) / sizeof(int2);
  Out[3] = ((int[2])outer)[1];
  Out[4] = pairs[2].x;
  Outer filled = (Outer)v.z;
  Out[5] = filled.z[1];
  Out[6] = ((int2x2)int4(v, 4))._21;
  int next = 1;
  int order[2] = {next++, next++};
  Out[7] = order[0] * 10 + order[1];
  int three[3] = {v};
  int two[2] = {8, 9};
  (int[2])three = two;
  Out[8] = three[1];
  Out[9] = three[2];
  Out[10] = ((Inner)outer).y.x;
}
