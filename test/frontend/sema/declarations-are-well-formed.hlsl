// RUN: not hlslc -T cs_6_6 -Fo %t %s 2>&1 | FileCheck %s --implicit-check-not=error:

// Declarations must not clash, and their modifiers must suit them.

int twice;
// CHECK: :[[#@LINE+1]]:[[#]]: error: redefinition of 'twice'{{$}}
float twice;
void body() {}
// CHECK: :[[#@LINE+1]]:[[#]]: error: redefinition of 'body'{{$}}
void body() {}
// CHECK: :[[#@LINE+1]]:[[#]]: error: functions that differ only in their return type cannot be overloaded{{$}}
int body();
// CHECK: :[[#@LINE+1]]:[[#]]: error: missing default argument on parameter 'b'{{$}}
void gap(int a = 1, int b);
// CHECK: :[[#@LINE+1]]:[[#]]: error: 'row_major' can only be used with a matrix type{{$}}
row_major float4 vector_;
// CHECK: :[[#@LINE+1]]:[[#]]: error: definition of variable with array type needs an explicit size or an initializer{{$}}
static float unsized[];
// CHECK: :[[#@LINE+1]]:[[#]]: error: variable length arrays are not supported in HLSL{{$}}
static float sized[twice];
// CHECK: :[[#@LINE+1]]:[[#]]: error: this array has more than 268435456 scalars{{$}}
static float huge[65536][65536];
// CHECK: :[[#@LINE+1]]:[[#]]: error: 'float16_t' is only supported with -enable-16bit-types{{$}}
float16_t narrow;
// CHECK: :[[#@LINE+1]]:[[#]]: error: incomplete type 'Self' where a complete type is required{{$}}
struct Self { Self inner; };
// CHECK: :[[#@LINE+1]]:[[#]]: error: size of bit-field 'bits' (33 bits) exceeds size of its type (32 bits){{$}}
struct Wide { uint bits : 33; };
// CHECK: :[[#@LINE+1]]:[[#]]: error: overloading 'operator+=' is not allowed{{$}}
struct Fixed { void operator+=(int x) {} };
// CHECK: :[[#@LINE+1]]:[[#]]: error: 'groupshared' is not a valid modifier for a local variable{{$}}
void shares() { groupshared int x; }

[numthreads(1, 1, 1)]
void main() {}
