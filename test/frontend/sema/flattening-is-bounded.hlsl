// RUN: not hlslc -T lib_6_3 -Fo %t %s 2>&1 | FileCheck %s --implicit-check-not=error:

// Each value is within the limit on variables, but a program may not take any number of them apart.

typedef int Large[1 << 20];
static Large large;

void f() {
  Large first = {large};
  Large second = {large};
  // CHECK: :[[#@LINE+1]]:[[#]]: error: this program takes apart or builds aggregates of more than 2097152 scalars
  Large third = (Large)first[0];
  Large fourth = (Large)first[0];
}
