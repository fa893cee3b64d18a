// RUN: not hlslc -T cs_6_6 -Fo %t %s 2>&1 | FileCheck %s --implicit-check-not=error:

// Recursion, missing bodies and later features matter only where the entry point reaches them.

RaytracingAccelerationStructure scene;
int unreached(int x) { RayQuery<RAY_FLAG_NONE> query; return unreached(x); }
// CHECK: :[[#@LINE+1]]:[[#]]: error: 'RayQuery' is not supported yet{{$}}
void traces() { RayQuery<RAY_FLAG_NONE> query; }
int odd(int x);
// CHECK: :[[#@LINE+1]]:[[#]]: error: recursive functions are not allowed: 'even' calls itself{{$}}
int even(int x) { return odd(x - 1); }
int odd(int x) { return even(x - 1); }

[numthreads(1, 1, 1)]
void main() {
  traces();
  even(2);
}
