// RUN: not hlslc -T cs_6_6 -Fo %t %s 2>&1 | FileCheck %s --implicit-check-not=error:

// A value converts only where the language has a conversion.

struct Pair { int a, b; };
struct Twin { int a, b; };
enum class Scoped { Only };

void check(float2 two, float3x3 square, Pair pair, Texture2D texture_) {
  // CHECK: :[[#@LINE+1]]:[[#]]: error: cannot initialize a variable of type 'float3' with an lvalue of type 'float2'{{$}}
  float3 longer = two;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: cannot implicitly convert from 'float3x3' to 'float2'{{$}}
  two = square;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: cannot initialize a variable of type 'Twin' with an lvalue of type 'Pair'{{$}}
  Twin twin = pair;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: cannot convert from 'Pair' to 'int3'{{$}}
  (int3)pair;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: cannot initialize a variable of type 'int' with an rvalue of type 'Scoped'{{$}}
  int number = Scoped::Only;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: too few elements in vector initialization (expected 3 elements, have 2){{$}}
  float3 few = float3(two);
  // CHECK: :[[#@LINE+1]]:[[#]]: error: too many elements in vector initialization (expected 2 elements, have 3){{$}}
  Pair many = {1, 2, 3};
  // CHECK: :[[#@LINE+1]]:[[#]]: error: cannot implicitly convert from 'Texture2D<float4>' to 'int'{{$}}
  Pair mixed = {1, texture_};
  // CHECK: :[[#@LINE+1]]:[[#]]: error: constructors only defined for numeric base types{{$}}
  Pair(1, 2);
}

[numthreads(1, 1, 1)]
void main() {}
