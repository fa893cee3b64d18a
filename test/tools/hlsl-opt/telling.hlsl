// RUN: hlsl-opt --print-passes | FileCheck %s --check-prefix LIST
// LIST:      hlsl-inline: {{.+}}
// LIST-NEXT:   needs {{.*}}no-fallthrough
// LIST-NEXT:   establishes no-calls

// RUN: hlsl-translate --import-hlsl -T ps_6_0 -spirv %s -o %t
// RUN: hlsl-opt --lower-to=spirv --explain --print-counts %t -o %t.out 2>&1 | FileCheck %s
// CHECK:      hlsl-inline: for 'no-calls', which {{[a-z-]+}} needs
// CHECK:      hlsl-fuse-multiply-add: for 'multiply-adds-fused', which {{[a-z-]+}} wants
// CHECK:      lower-to-spirv: for 'spirv', which the goal needs
// CHECK:      hlsl-inline: {{[0-9]+}} -> {{[0-9]+}} operations
// CHECK-NEXT:   hlsl.call: 2 -> 0

// A pass that is only wanted can be left out. One that is needed cannot.
// RUN: grep Fma %t.out
// RUN: hlsl-opt --lower-to=spirv --disable-pass hlsl-fuse-multiply-add %t | not grep Fma
// RUN: not hlsl-opt --lower-to=spirv --disable-pass=hlsl-inline %t 2>&1 | FileCheck %s --check-prefix NEEDED
// NEEDED: error: no pass establishes the fact 'no-calls', which is needed by 'hlsl-localize-statics'
// RUN: not hlsl-opt --disable-pass=inline %t 2>&1 | FileCheck %s --check-prefix UNKNOWN
// UNKNOWN: error: there is no pass 'inline'

float twice(float x) { return x * 2; }
float main(float x : X, float y : Y) : SV_Target { return twice(x) + y; }
