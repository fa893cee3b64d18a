// RUN: not hlslc -T cs_6_6 -Fo %t %s 2>&1 | FileCheck %s --implicit-check-not=error:

// The uses of something whose declaration was refused are not reported.

// CHECK: :[[#@LINE+1]]:[[#]]: error: unknown type name 'Unknown'{{$}}
Unknown global;
// CHECK: :[[#@LINE+1]]:[[#]]: error: unknown type name 'Missing'{{$}}
struct Broken { Missing field; int fine; };
// CHECK: :[[#@LINE+1]]:[[#]]: error: unknown type name 'Absent'{{$}}
Absent make();

[numthreads(1, 1, 1)]
void main() {
  // CHECK: :[[#@LINE+1]]:[[#]]: error: use of undeclared identifier 'nothing'{{$}}
  int local = nothing;
  Broken broken;
  local += global.x + broken.field + make();
  // CHECK: :[[#@LINE+1]]:[[#]]: error: vector swizzle 'y' is out of bounds{{$}}
  local.y;
}
