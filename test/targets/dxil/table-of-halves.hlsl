// RUN: hlslc -T cs_6_0 -Qstrip_reflect %s -Fo %t
// RUN: env LC_ALL=C sh -c 'tail -c +$((1 + $(grep -aboP "BC\xC0\xDE" %t | cut -d: -f1))) %t' > %t.bc
// RUN: llvm-bcanalyzer -dump %t.bc | FileCheck %s --implicit-check-not='<DATA op0'

// LLVM 3.7 cannot read an array of halves from the packed record that other numbers use.

// CHECK: <AGGREGATE
static const min16float Weights[] = { 0.25, 0.5, 0.125 };
RWBuffer<float> Out;

[numthreads(3, 1, 1)]
void main(uint i : SV_GroupIndex) { Out[i] = Weights[i]; }
