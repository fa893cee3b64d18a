// RUN: hlslc -spirv -T ps_6_6 %s -Fo %t && spirv-val --target-env vulkan1.0 %t && spirv-dis %t | FileCheck %s
// RUN: hlslc -spirv -T ps_6_6 -Od %s -Fo %t && spirv-val --target-env vulkan1.0 %t

// CHECK-DAG: OpCapability SampledImageArrayNonUniformIndexing
// CHECK-DAG: OpCapability RuntimeDescriptorArray
// CHECK-DAG: OpCapability ImageGatherExtended
// CHECK-DAG: OpCapability SparseResidency
// CHECK-DAG: OpExtension "SPV_EXT_descriptor_indexing"
// CHECK-DAG: OpDecorate %[[SAMPLED:[0-9]+]] NonUniform
// CHECK-DAG: OpTypeImage %float 2D 2 0 0 2 Rgba8
Texture2D Textures[];
Texture2D<float> Depth;
SamplerState Linear;
SamplerComparisonState Shadow;
[[vk::combinedImageSampler]] [[vk::binding(0, 1)]] Texture2D Combined;
[[vk::combinedImageSampler]] [[vk::binding(0, 1)]] SamplerState CombinedSampler;
[[vk::image_format("rgba8")]] RWTexture2D<float3> Target;

float4 main(float2 uv : UV, int index : INDEX, int2 offset : OFFSET) : SV_Target {
  // CHECK: OpSampledImage
  // CHECK: OpImageSampleImplicitLod %v4float %{{[0-9]+}} %{{[0-9]+}} ConstOffset
  float4 sum = Textures[NonUniformResourceIndex(index)].Sample(Linear, uv, int2(1, -1));
  // CHECK: OpImageSampleDrefExplicitLod %float {{.*}} Lod %float_0
  sum += Depth.SampleCmpLevelZero(Shadow, uv, 0.5);
  // Four offsets that vary take four gathers.
  // CHECK-COUNT-4: OpImageGather %v4float {{.*}} Offset
  sum += Depth.GatherRed(Linear, uv, offset, -offset, offset.yx, offset * 2);
  // CHECK-NOT: OpSampledImage
  // CHECK: %[[BOTH:[0-9]+]] = OpLoad %{{[0-9]+}} %Combined
  // CHECK-NEXT: OpImageSampleExplicitLod %v4float %[[BOTH]]
  sum += Combined.SampleLevel(CombinedSampler, uv, 1);
  // CHECK: OpImageSparseFetch
  // CHECK: OpImageSparseTexelsResident
  uint status;
  sum += Depth.Load(int3(offset, 0), 0, status);
  // CHECK: OpImageWrite
  Target[offset] = sum.rgb * CheckAccessFullyMapped(status);
  return sum;
}
