// -ftime-report names each phase and pass in order, and leaves the output as it is.

// RUN: hlslc -T cs_6_0 %s -Fo %t.timed -ftime-report | FileCheck %s
// RUN: hlslc -T cs_6_0 %s -Fo %t.plain | count 0
// RUN: cmp %t.timed %t.plain

// CHECK:      {{[0-9]+\.[0-9]+}} ms {{.*}}%  preprocess
// CHECK-NEXT: %  parse
// CHECK-NEXT: %  check
// CHECK-NEXT: %  emit
// CHECK:      %  hlsl-inline
// CHECK:      %  lower-to-dx
// CHECK:      %  export
// CHECK:      ms 100.0%  total

[numthreads(1, 1, 1)] void main() {}
