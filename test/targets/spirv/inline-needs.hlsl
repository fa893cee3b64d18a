// RUN: hlslc -T cs_6_0 -spirv -fspv-target-env=vulkan1.3 %s -Fo %t
// RUN: spirv-val --target-env vulkan1.3 %t
// RUN: spirv-dis %t | FileCheck %s --implicit-check-not="LocalSize "
// RUN: hlslc -T cs_6_0 -spirv -fspv-target-env=vulkan1.3 -DNEWER %s -Fo %t
// RUN: grep SPV_NEW_extension %t

// What inline SPIR-V needs is declared, though the source names none of it.

// CHECK-DAG: OpCapability Int8
// CHECK-DAG: OpCapability StorageBuffer8BitAccess
// CHECK-DAG: OpCapability AtomicFloat32AddEXT
// CHECK-DAG: OpCapability GroupNonUniformClustered
// CHECK-DAG: OpCapability ShaderSMBuiltinsNV
// CHECK-DAG: OpCapability ComputeDerivativeGroupLinear
// CHECK-DAG: OpExtension "SPV_EXT_shader_atomic_float_add"
// CHECK-DAG: OpExtension "SPV_NV_shader_sm_builtins"
// CHECK-DAG: OpExtension "SPV_AMD_shader_trinary_minmax"
// CHECK-DAG: OpExecutionModeId %main LocalSizeId %uint_8 %uint_1 %uint_1

typedef vk::SpirvType<21, 1, 1, vk::Literal<vk::integral_constant<uint, 8> >, vk::Literal<vk::integral_constant<uint, 0> > > Byte;
RWStructuredBuffer<Byte> Bytes;
RWStructuredBuffer<float> Sum;

[[vk::ext_builtin_input(/* SMIDNV */ 5377)]] static const uint Processor;

[[vk::ext_instruction(113)]] Byte narrow(uint value);
[[vk::ext_instruction(196)]] uint64_t shift(uint64_t value, int amount);
[[vk::ext_instruction(212)]] float width(float value);
[[vk::ext_instruction(349)]] uint sum(uint scope, [[vk::ext_literal]] uint operation, uint value, uint cluster);
[[vk::ext_instruction(6035)]] float add([[vk::ext_reference]] float target, int scope, int semantics, float value);
[[vk::ext_instruction(1, "SPV_AMD_shader_trinary_minmax")]] float least(float x, float y, float z);
[[vk::ext_instruction(60000), vk::ext_extension("SPV_NEW_extension")]] void newer(uint value);

[numthreads(4, 1, 1)]
void main() {
  vk::ext_execution_mode_id(/* LocalSizeId */ 38, 8, 1, 1);
  Bytes[0] = narrow(sum(vk::SubgroupScope, /* ClusteredReduce */ 3, Processor, 4));
  add(Sum[0], vk::DeviceScope, 0, least(width(Sum[1]), shift(1, 2), 3));
#ifdef NEWER
  newer(1);
#endif
}
