// RUN: hlsl-run %s | FileCheck %s
// RUN: hlsl-run --through-dxil %s | FileCheck %s --check-prefix=DXIL
// RUN: hlsl-run -Od %s | FileCheck %s
// RUN: hlsl-run --through-dxil -Od %s | FileCheck %s --check-prefix=DXIL

// Operands run from left to right, the value of an assignment before its target, and a target only once.
// For DXIL, the arguments of a call run from right to left.

// hlsl-run: Out = 0*8
// CHECK: Out = 12 -1 0 0 4 17 7 8
// DXIL: Out = 21 -1 0 0 4 17 7 8
RWStructuredBuffer<int> Out;

static int ticket = 0;
int take() { return ++ticket; }
int join(int tens, int ones) { return tens * 10 + ones; }
void bump(inout int value) { value += 10; }

[numthreads(1, 1, 1)]
void main() {
  Out[0] = join(take(), take());
  Out[1] = take() - take();
  ticket = 3;
  Out[take() - 1] = take();
  int values[8] = {0, 1, 2, 3, 4, 5, 6, 7};
  ticket = 6;
  bump(values[take()]);
  Out[5] = values[7];
  Out[6] = ticket;
  Out[7] = ticket > 7 && take() ? take() + 100 : take();
}
