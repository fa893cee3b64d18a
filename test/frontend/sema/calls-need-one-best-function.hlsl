// RUN: not hlslc -T cs_6_6 -Fo %t %s 2>&1 | FileCheck %s --implicit-check-not=error:

// A call must fit one function better than all others.

void signs(int x) {}
void signs(uint x) {}
void pair(float2 x, int y = 0) {}
template <typename T> void same(T x, T y) {}

void check(Texture2D texture_, double d) {
  // CHECK: :[[#@LINE+1]]:[[#]]: error: call to 'signs' is ambiguous{{$}}
  signs(1);
  // CHECK: :[[#@LINE+1]]:[[#]]: error: no matching function for call to 'pair'{{$}}
  pair();
  // CHECK: note: candidate function not viable: requires at least 1 argument, but 0 were provided
  // CHECK: :[[#@LINE+1]]:[[#]]: error: no matching function for call to 'pair'{{$}}
  pair(texture_);
  // CHECK: note: candidate function not viable: no known conversion from 'Texture2D<float4>' to 'float2' for argument 1
  // CHECK: :[[#@LINE+1]]:[[#]]: error: no matching function for call to 'same'{{$}}
  same(1u, d);
  // CHECK: :[[#@LINE+1]]:[[#]]: error: no matching function for call to 'asuint'{{$}}
  asuint(d);
  // CHECK: :[[#@LINE+1]]:[[#]]: error: use of undeclared identifier 'missing'{{$}}
  missing();
  // CHECK: :[[#@LINE+1]]:[[#]]: error: called object type 'double' is not a function{{$}}
  d();
}

[numthreads(1, 1, 1)]
void main() {}
