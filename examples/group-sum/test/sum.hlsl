// RUN: group-hlslc -T cs_6_0 -Fo %t.dxil %s
// RUN: hlsl-run --data %S/sum.data %t.dxil | FileCheck %s
// CHECK: Totals = 496 496

// RUN: not group-hlslc -T cs_6_0 -DSOME_LEAVE %s 2>&1 | FileCheck %s --check-prefix REFUSED
// REFUSED: sum.hlsl:[[@LINE+9]]:{{[0-9]+}}: error: a group sum must be reached by every thread

RWStructuredBuffer<uint> Totals;

[numthreads(32, 1, 1)]
void main(uint thread : SV_GroupIndex) {
#ifdef SOME_LEAVE
  if (thread > 20) return;
#endif
  Totals[thread / 16] = WaveActiveSum(thread);
}
