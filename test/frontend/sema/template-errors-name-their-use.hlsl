// RUN: not hlslc -T cs_6_6 -Fo %t %s 2>&1 | FileCheck %s --implicit-check-not=error:

// An error in an instance says what asked for it, and endless instantiation stops.

template <typename T> struct Holder { T value; };
template <typename T> struct Undefined;
template <typename T> T never_used(T x) { return x.no_such_member; }

// CHECK: :[[#@LINE+1]]:[[#]]: error: use of template 'Holder' requires template arguments{{$}}
Holder bare;
// CHECK: :[[#@LINE+1]]:[[#]]: error: template argument for template type parameter must be a type{{$}}
Holder<1> valued;
// CHECK: :[[#@LINE+1]]:[[#]]: error: too many template arguments for template 'Holder'{{$}}
Holder<int, int> crowded;
// CHECK: :[[#@LINE+1]]:[[#]]: error: implicit instantiation of undefined template 'Undefined<int>'{{$}}
Undefined<int> undefined;

// CHECK: :[[#@LINE+1]]:[[#]]: error: vector swizzle 'z' is out of bounds{{$}}
template <typename T> T third(T x) { return x.z; }

[numthreads(1, 1, 1)]
void main() {
  // CHECK: :[[#@LINE+1]]:[[#]]: note: in instantiation of 'third' requested here
  third(float2(1, 2));
}
