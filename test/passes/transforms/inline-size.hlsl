// RUN: not hlslc -T cs_6_0 %s -Fo %t 2>&1 | FileCheck %s

// Each function calls the one before it eight times, which is refused before anything is copied.

// CHECK: error: inlining this call makes more than 4194304 operations
#define TWICE(f, x) f(f(x))
#define LEVEL(name, f) uint name(uint x) { return TWICE(f, TWICE(f, TWICE(f, TWICE(f, x)))); }
uint a(uint x) { return x * x + 1; }
LEVEL(b, a) LEVEL(c, b) LEVEL(d, c) LEVEL(e, d) LEVEL(f, e) LEVEL(g, f) LEVEL(h, g) LEVEL(i, h)

RWStructuredBuffer<uint> Out;
[numthreads(1, 1, 1)] void main() { Out[0] = i(Out[0]); }
