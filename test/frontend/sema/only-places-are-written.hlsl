// RUN: not hlslc -T cs_6_6 -Fo %t %s 2>&1 | FileCheck %s --implicit-check-not=error:

// Constants, uniforms, read-only resources and computed values cannot be written.

static const int Limit = 4;
float4 Tint;
StructuredBuffer<int> Items;
void give(out float x) { x = 1; }

void check(const int fixed, float3 v) {
  // CHECK: :[[#@LINE+1]]:[[#]]: error: cannot assign to variable 'Limit' with const-qualified type 'const int'{{$}}
  Limit = 1;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: cannot assign to variable 'fixed' with const-qualified type 'const int'{{$}}
  fixed++;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: read-only variable is not assignable{{$}}
  Tint.x = 1;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: read-only variable is not assignable{{$}}
  Items[0] += 1;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: vector is not assignable (contains duplicate components){{$}}
  v.xx = 1;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: expression is not assignable{{$}}
  give(v.x + 1);
  // CHECK: :[[#@LINE+1]]:[[#]]: error: cannot truncate lvalue vector/matrix{{$}}
  give(v);
}

[numthreads(1, 1, 1)]
void main() {}
