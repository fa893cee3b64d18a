// RUN: not hlslc -T cs_6_0 -Fo %t %s 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: not hlslc -T cs_6_0 -HV 2018 -Fo %t %s 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: hlslc -T cs_6_0 -Wno-return-type -Fo %t %s
// RUN: hlslc -T cs_6_0 -Wno-return-type -spirv -Fo %t %s

// A function needs a result only on the paths that can be taken.

#define MODE 2
#define ALWAYS true

int by_mode() { switch (MODE) { case 1: break; case 2: return 1; } }
int always(int x) { if (x > 0 || ALWAYS) return 1; }
int never(int x) { if (x > 0 && !ALWAYS) {} else return 1; }
int idle_break(int x) { switch (x) { case 0: if (x) return 1; else return 2; break; default: return 3; } }
int nested(int x) { switch (x) { case 0: switch (x) { default: return 1; } break; default: return 2; } }
// CHECK: :[[#@LINE+1]]:[[#]]: error: control may reach end of non-void function
int no_case() { switch (MODE) { case 1: return 1; } }
// CHECK: :[[#@LINE+1]]:[[#]]: error: control may reach end of non-void function
int falls_out() { switch (MODE) { case 2: case 3: break; default: return 1; } }
// CHECK: :[[#@LINE+1]]:[[#]]: error: control may reach end of non-void function
int continues(int x) { do { if (x) continue; return 1; } while (x++ < 3); }

RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  Out[0] = by_mode() + always(Out[1]) + never(Out[2]) + idle_break(Out[3]) + nested(Out[4]) + continues(Out[5]);
}
