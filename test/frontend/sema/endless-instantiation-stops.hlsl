// RUN: not hlslc -T cs_6_6 -Fo %t %s 2>&1 | FileCheck %s --implicit-check-not=error:

// A template that needs ever more instances is refused once.

// CHECK: :[[#@LINE+1]]:[[#]]: error: recursive template instantiation exceeded maximum depth of 256{{$}}
template <int N> struct Endless { static const int value = Endless<N + 1>::value; };
static const int start = Endless<0>::value;

[numthreads(1, 1, 1)]
void main() {}
