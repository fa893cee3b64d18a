// RUN: not hlslc -T cs_6_6 -Fo %t %s 2>&1 | FileCheck %s --implicit-check-not=error:

// A function that is reached must be defined.

void declared();

[numthreads(1, 1, 1)]
void main() {
  // CHECK: :[[#@LINE+1]]:[[#]]: error: function 'declared' is called but never defined{{$}}
  declared();
}
