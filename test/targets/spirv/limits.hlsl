// RUN: not hlslc -T cs_6_0 -spirv %s -Fo %t 2>&1 | FileCheck %s --check-prefix=CASES
// RUN: not hlslc -T cs_6_0 -spirv -DTABLE %s -Fo %t 2>&1 | FileCheck %s --check-prefix=PARTS

// Passing one of SPIR-V's universal limits is an error at its line.

#define L0(n) case n:
#define L1(n) L0(n) L0(n + 1) L0(n + 2) L0(n + 3)
#define L2(n) L1(n) L1(n + 4) L1(n + 8) L1(n + 12)
#define L3(n) L2(n) L2(n + 16) L2(n + 32) L2(n + 48)
#define L4(n) L3(n) L3(n + 64) L3(n + 128) L3(n + 192)
#define L5(n) L4(n) L4(n + 256) L4(n + 512) L4(n + 768)
#define L6(n) L5(n) L5(n + 1024) L5(n + 2048) L5(n + 3072)

RWBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() {
#ifdef TABLE
  // PARTS: limits.hlsl:[[@LINE+1]]:{{.*}} error: SPIR-V allows at most 65532 parts in one value
  uint table[65533] = (uint[65533])7; table[Out[1]] = 1; Out[0] = table[Out[0]];
#else
  // CASES: limits.hlsl:[[@LINE+1]]:{{.*}} error: SPIR-V allows at most 16383 cases in a switch
  switch (Out[0]) { L6(0) L6(4096) L6(8192) L6(12288) Out[1] = 1; }
#endif
}
