// RUN: not hlslc -T ps_6_0 -Fo %t %s 2>&1 | FileCheck %s --implicit-check-not=error:

// The nearest name is suggested if at most a third of the letters differ.

struct Light { float3 direction; };
Texture2D albedo;
// CHECK: :[[#@LINE+1]]:[[#]]: error: unknown type name 'Texture2d'; did you mean 'Texture2D'?
Texture2d normals;

void main(float2 position : P) {
  // CHECK: :[[#@LINE+1]]:[[#]]: error: unknown type name 'flaot3'; did you mean 'float3'?
  flaot3 colour;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: use of undeclared identifier 'postion'; did you mean 'position'?
  postion.x;
  // CHECK: note: 'position' is declared here
  // CHECK: :[[#@LINE+1]]:[[#]]: error: use of undeclared identifier 'normalise'; did you mean 'normalize'?
  normalise(position);
  // CHECK: :[[#@LINE+1]]:[[#]]: error: no member named 'directon' in 'Light'; did you mean 'direction'?
  ((Light)0).directon;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: no member named 'load' in 'Texture2D<float4>'; did you mean 'Load'?
  albedo.load(0);
  // CHECK: :[[#@LINE+1]]:[[#]]: error: use of undeclared identifier 'unheard_of'{{$}}
  unheard_of;
}
