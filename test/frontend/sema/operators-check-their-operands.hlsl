// RUN: not hlslc -T cs_6_6 -Fo %t %s 2>&1 | FileCheck %s --implicit-check-not=error:

// Each operator refuses the types that it has no meaning for.

struct Plain { int x; };

void check(float f, double d, bool b, bool2 mask, Plain plain, float2 two, float3x3 square) {
  // CHECK: :[[#@LINE+1]]:[[#]]: error: int or unsigned int type required{{$}}
  f << 1;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: modulo cannot be used with doubles, cast to float first{{$}}
  d % 2;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: operator cannot be used with a bool lvalue{{$}}
  b++;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: scalar, vector, or matrix expected{{$}}
  plain + 1;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: cannot convert from 'float3x3' to 'float2'{{$}}
  two + square;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: operands for short-circuiting logical binary operator must be scalar, for non-scalar types use 'and'{{$}}
  mask && b;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: condition for short-circuiting ternary operator must be scalar, for non-scalar types use 'select'{{$}}
  mask ? 1 : 2;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: conditional operator only supports results with numeric scalar, vector, or matrix types{{$}}
  b ? plain : plain;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: vector swizzle 'z' is out of bounds{{$}}
  two.z;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: vector component names cannot mix 'xyzw' and 'rgba' in 'xg'{{$}}
  two.xg;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: matrix subscript '_m00_11' mixes one-based and zero-based references{{$}}
  square._m00_11;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: vector element index 2 is out of bounds{{$}}
  two[2];
  // CHECK: :[[#@LINE+1]]:[[#]]: error: no member named 'y' in 'Plain'{{$}}
  plain.y;
}

[numthreads(1, 1, 1)]
void main() {}
