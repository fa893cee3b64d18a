// The listing has names for ids, and assembles to the module that it came from.

// RUN: hlslc -T cs_6_2 -enable-16bit-types -spirv -Fo %t.spv -Fc %t.txt %s && FileCheck %s < %t.txt
// RUN: spirv-as --target-env vulkan1.0 %t.txt -o %t.listed
// RUN: spirv-dis --raw-id %t.spv | spirv-as --target-env vulkan1.0 - -o %t.known && cmp %t.listed %t.known

// CHECK:     OpEntryPoint GLCompute %main "main"
// CHECK-DAG: %float_n0_25 = OpConstant %float -0.25
// CHECK-DAG: OpConstant %float 0x1p+128
// CHECK-DAG: OpConstant %float16 0x1.8p+0
// CHECK-DAG: OpConstant %float16 0x1p-24
// CHECK-DAG: %int_n3 = OpConstant %int -3
// CHECK:     OpExtInst %float %{{[0-9]+}} Sin

struct Numbers { float a, b; half c, d; int e; };
RWStructuredBuffer<Numbers> Out;

[numthreads(1, 1, 1)]
void main() {
    Numbers given = {sin(Out[1].a) * -0.25, 1.#INF, 1.5, asfloat16(uint16_t(1)), -3};
    Out[0] = given;
}
