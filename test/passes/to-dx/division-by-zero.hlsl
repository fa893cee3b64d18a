// RUN: hlsl-translate --import-hlsl -T cs_6_0 %s | hlsl-opt --lower-to=dx | hlsl-translate --export-llvm | FileCheck %s

// Inlining can make a divisor zero where the division is never reached. The validator refuses such an instruction.

// CHECK-NOT: udiv
// CHECK:     @dx.op.bufferStore.i32(i32 69, {{.*}}, i32 1, i32 0, i32 0,
RWStructuredBuffer<uint> Values;

uint share(uint total, uint count) { return total / count; }

[numthreads(1, 1, 1)]
void main() {
  if (Values[0] == 777)
    Values[1] = share(Values[2], 0);
}
