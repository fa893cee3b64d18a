// RUN: not hlslc -T cs_6_6 -Fo %t %s 2>&1 | FileCheck %s --implicit-check-not=error:

// Recursion, missing bodies and later features matter only where the entry point reaches them.

int unreached(int x) { int none[0]; return unreached(x); }
// CHECK: :[[#@LINE+1]]:[[#]]: error: an array of no elements is not supported yet{{$}}
void declares() { int none[0]; }
int odd(int x);
// CHECK: :[[#@LINE+1]]:[[#]]: error: recursive functions are not allowed: 'even' calls itself{{$}}
int even(int x) { return odd(x - 1); }
int odd(int x) { return even(x - 1); }

[numthreads(1, 1, 1)]
void main() {
  declares();
  even(2);
}
