// RUN: hlsl-run %s | FileCheck %s
// RUN: hlsl-run --through-dxil %s | FileCheck %s
// RUN: hlsl-run -Od %s | FileCheck %s
// RUN: hlsl-run --through-dxil -Od %s | FileCheck %s

// Writing some components of a typed buffer's element leaves the others as they were.

// hlsl-run: Texels = 1 2 3 4 5 6 7 8
// CHECK: Texels = 20 2 10 4 5 7 7 8
RWBuffer<int4> Texels;

[numthreads(1, 1, 1)]
void main() {
  Texels[0].zx = int2(10, 20);
  Texels[1].y++;
}
