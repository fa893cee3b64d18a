// RUN: hlslc -T cs_6_0 %s | FileCheck %s --implicit-check-not=udiv

// Outside a pixel shader no lane is a helper, which is known only after the last folding. The indices and the divisor
// that follow from it must still be ones that the validator accepts.

// CHECK-DAG: @dx.op.createHandle(i32 57, i8 1, i32 1, i32 4, i1 false)
// CHECK-DAG: load i32, {{.*}}@global.tile, i32 0, i32 0)
RWBuffer<uint> Values : register(u0);
RWBuffer<uint> Pair[2] : register(u4);
groupshared uint tile[4];

[numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex) {
  uint zero = IsHelperLane();
  tile[thread] = thread;
  if (Values[0] == 777)
    Pair[zero + 2][0] = tile[zero + 4] + Values[1] / (2 * zero);
}
