// RUN: hlslc -spirv -T cs_6_6 -enable-16bit-types %s -Fo %t
// RUN: spirv-val --target-env vulkan1.0 %t && spirv-dis %t | FileCheck %s --check-prefixes=CHECK,OLD
// RUN: hlslc -spirv -T cs_6_6 -enable-16bit-types -fspv-target-env=vulkan1.3 %s -Fo %t
// RUN: spirv-val --target-env vulkan1.3 %t && spirv-dis %t | FileCheck %s --check-prefixes=CHECK,NEW

// A module names an extension only if its version of SPIR-V lacks it.

// OLD:       Version: 1.0
// NEW:       Version: 1.6
// CHECK:     OpCapability Shader
// CHECK-DAG: OpCapability Float16
// CHECK-DAG: OpCapability StorageBuffer16BitAccess
// CHECK-DAG: OpCapability PhysicalStorageBufferAddresses
// OLD:       OpExtension "SPV_KHR_16bit_storage"
// OLD-NEXT:  OpExtension "SPV_KHR_non_semantic_info"
// OLD-NEXT:  OpExtension "SPV_KHR_physical_storage_buffer"
// NEW-NOT:   OpExtension
// CHECK:     OpMemoryModel PhysicalStorageBuffer64 GLSL450
// OLD:       OpEntryPoint GLCompute %main "main"{{$}}
// NEW:       OpEntryPoint GLCompute %main "main" %Push %Out
// CHECK:     OpString "%f"
// OLD:       BufferBlock
// NEW:       %Out = OpVariable %{{.*}} StorageBuffer
// CHECK:     OpLoad %float %{{[0-9]+}} Aligned 8
struct Arguments {
  uint64_t address;
};
[[vk::push_constant]] Arguments Push;
RWStructuredBuffer<half> Out;

[numthreads(1, 1, 1)]
void main() {
  float value = vk::RawBufferLoad<float>(Push.address, 8);
  printf("%f", value);
  Out[0] = half(value);
}
