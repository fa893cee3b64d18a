// RUN: not hlslc -T cs_6_6 -Fo %t %s 2>&1 | FileCheck %s --implicit-check-not=error:

// Jumps, labels, conditions and returns must suit where they stand.

enum Side { Left, Right };
int covered(Side side) { switch (side) { case Left: return 1; case Right: return 2; } }
int endless() { while (true) { return 1; } }
// CHECK: :[[#@LINE+1]]:[[#]]: error: control may reach end of non-void function [-Werror,-Wreturn-type]{{$}}
int partial(bool b) { if (b) return 1; }
// CHECK: :[[#@LINE+1]]:[[#]]: error: non-void function 'empty' should return a value [-Werror,-Wreturn-type]{{$}}
int empty() { return; }

void check(int2 two) {
  // CHECK: :[[#@LINE+1]]:[[#]]: error: 'break' statement not in loop or switch statement{{$}}
  break;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: 'continue' statement not in loop statement{{$}}
  switch (two.x) { default: continue; }
  // CHECK: :[[#@LINE+1]]:[[#]]: error: duplicate case value '1'{{$}}
  switch (two.x) { case 1: case 2 - 1: break; }
  // CHECK: :[[#@LINE+1]]:[[#]]: error: expression is not an integral constant expression{{$}}
  switch (two.x) { case two.y: break; }
  // CHECK: :[[#@LINE+1]]:[[#]]: error: if statement conditional expressions must evaluate to a scalar{{$}}
  if (two) {}
  // CHECK: :[[#@LINE+1]]:[[#]]: error: loop and unroll attributes are not compatible{{$}}
  [loop] [unroll] for (;;) {}
  // CHECK: :[[#@LINE+1]]:[[#]]: error: void function 'check' should not return a value [-Werror,-Wreturn-type]{{$}}
  return 1;
}

[numthreads(1, 1, 1)]
void main() {}
