// RUN: hlsl-run %s | FileCheck %s
// RUN: hlsl-run --through-dxil %s | FileCheck %s
// RUN: hlsl-run -Od %s | FileCheck %s
// RUN: hlsl-run --through-dxil -Od %s | FileCheck %s

// A swizzle names its components for writing too: through another swizzle, and through an index known only at run time.

// hlsl-run: In = 0 1 2
// hlsl-run: Out = 0*16
// hlsl-run: Stored = 1 2 3 4 5 6 7 8
// CHECK: Out = 30 2 20 11 4 3 2 1 1 8 3 4 5 9 4 7
// CHECK: Stored = 1 60 3 50 5 6 70 8
StructuredBuffer<int> In;
RWStructuredBuffer<int4> Out;
RWStructuredBuffer<int4> Stored;

[numthreads(1, 1, 1)]
void main() {
  int4 vector = int4(1, 2, 3, 4);
  vector.wzx.zx = int2(30, 10);
  vector.xz[In[1]] = 20;
  vector.wy[In[0]]++;
  Out[0] = vector;
  vector.wzyx = int4(1, 2, 3, 4);
  Out[1] = vector;

  int2x3 grid = int2x3(1, 2, 3, 4, 5, 6);
  grid._m12_m01 = int2(7, 8);
  grid._m00_m12[In[1]] += In[2];
  Out[2] = int4(grid[0], grid._21);
  Out[3] = int4(grid._m11_m12, grid._m10_m00[In[0]], 7);

  Stored[0].wy = int2(50, 60);
  Stored[1].xz[In[1]] = 70;
}
