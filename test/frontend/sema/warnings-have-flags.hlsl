// RUN: hlslc -T cs_6_6 -Fo %t %s 2>&1 | FileCheck %s --implicit-check-not=warning:

// Each warning names the flag that controls it.

// CHECK: :[[#@LINE+1]]:[[#]]: warning: initializer of external global will be ignored [-Wignored-initializer]{{$}}
float scale = 2;
// CHECK: :[[#@LINE+1]]:[[#]]: warning: the orientation of this matrix decides the buffer's layout, though DXC ignores it for DXIL [-Wmatrix-orientation]{{$}}
StructuredBuffer<row_major float2x2> rows;
template <typename T> struct Holder { T value; };
// CHECK: :[[#@LINE+1]]:[[#]]: warning: the orientation of a matrix is ignored in the argument of this template [-Wmatrix-orientation]{{$}}
Holder<row_major float2x2> held;
// CHECK: :[[#@LINE+1]]:[[#]]: warning: 'min10float' is promoted to 'min16float' [-Wconversion]{{$}}
min10float small;

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  // CHECK: :[[#@LINE+1]]:[[#]]: warning: implicit truncation of vector type [-Wconversion]{{$}}
  uint2 shorter = id;
  // CHECK: :[[#@LINE+1]]:[[#]]: warning: matrix row index 2 is out of bounds [-Warray-bounds]{{$}}
  rows[0][2];
  // CHECK: :[[#@LINE+1]]:[[#]]: warning: unknown attribute 'sometimes' ignored [-Wunknown-attributes]{{$}}
  [sometimes] if (id.x) {}
}
