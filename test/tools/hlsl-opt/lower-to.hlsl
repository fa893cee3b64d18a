// --lower-to runs planned passes as passes of MLIR's own, and records the facts that they establish.
// RUN: hlsl-translate --import-hlsl -T cs_6_0 %s -o %t.mlir
// RUN: hlsl-opt --lower-to=resource %t.mlir | FileCheck %s --check-prefix=RESOURCE
// RUN: hlsl-opt --pass-pipeline='builtin.module(lower-to{resource},cse,lower-to{spirv})' %t.mlir \
// RUN:   | FileCheck %s --check-prefix=SPIRV
// RUN: hlsl-opt --lower-to=dx --mlir-print-ir-after-all %t.mlir -o %t.dx 2>&1 | FileCheck %s --check-prefix=EACH
// RUN: hlsl-opt --lower-to=dx --mlir-timing %t.mlir -o %t.dx 2>&1 | FileCheck %s --check-prefix=TIMING
// RUN: hlsl-opt --lower-to='dx limit=1' %t.mlir | FileCheck %s --check-prefix=FIRST
// RUN: hlsl-opt --lower-to=dx %t.dx | diff %t.dx -
// RUN: not hlsl-opt --lower-to=dxil %t.mlir 2>&1 | FileCheck %s --check-prefix=GOAL

RWStructuredBuffer<uint> Out;
uint twice(uint value) { return 2 * value; }
[numthreads(1, 1, 1)] void main(uint index : SV_GroupIndex) { Out[0] = twice(index); }

// RESOURCE: hlsl.facts = [{{.*}}"no-calls"{{.*}}"resource"
// RESOURCE: resource.store

// SPIRV: hlsl.facts = [{{.*}}"spirv"{{.*}}hlsl.options = {target = "spirv"}

// EACH: IR Dump After hlsl-inline
// EACH: IR Dump After lower-to-dx

// TIMING: lower-to
// TIMING: hlsl-inline
// TIMING: lower-to-dx

// FIRST: hlsl.facts = ["{{[a-z-]+}}"]

// GOAL: error: lower-to takes one of 'resource', 'dx' and 'spirv'
