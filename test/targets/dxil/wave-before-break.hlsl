// DEFINE: %{entry} = main
// DEFINE: %{export} = hlsl-translate --import-hlsl -T cs_6_0 -E %{entry} %s | hlsl-opt --lower-to=dx \
// DEFINE:   | hlsl-translate --export-llvm
// RUN: %{export} | FileCheck %s
// RUN: %{export} | opt -passes='print<loops>' -disable-output 2>&1 | FileCheck %s --check-prefix=LOOP
// REDEFINE: %{entry} = plain
// RUN: %{export} | FileCheck %s --check-prefix=PLAIN --implicit-check-not=dx.break --implicit-check-not=unreachable

// Each round's lanes must sum among themselves, so the sum must stay in the loop, though only a `break` follows it.

RWBuffer<uint> Out;

// CHECK:      %[[ZERO:.*]] = load i32, ptr @dx.break.cond
// CHECK-NEXT: %[[ALWAYS:.*]] = icmp eq i32 %[[ZERO]], 0
// CHECK:      @dx.op.waveActiveOp
// CHECK-NOT:  br
// CHECK:      br i1 %[[ALWAYS]],
// LOOP:       Loop at depth 1 containing: %{{[0-9]+}}<header>,{{.*}}<exiting>
[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    while (true) {
        if (WaveReadLaneFirst(i) == i) {
            Out[i] = WaveActiveSum(i);
            break;
        }
    }
}

// PLAIN: define void @plain()
[numthreads(8, 1, 1)]
void plain(uint i : SV_GroupIndex) {
    for (uint j = i; ; j++) {
        if (Out[j] == 0) {
            Out[j] = 1;
            break;
        }
    }
}
