// RUN: hlslc -spirv -T ps_6_0 -fvk-use-dx-layout -pack-optimized %s -Fo %t
// RUN: spirv-val --target-env vulkan1.0 --scalar-block-layout %t && spirv-dis %t | FileCheck %s

// A buffer is bound after the resources in it, and not at all if it has nothing else.
// CHECK-DAG: OpDecorate %Inner Binding 0
// CHECK-DAG: OpDecorate %Mixed Binding 1
// CHECK-DAG: OpDecorate %Filter Binding 2
cbuffer Mixed {
  float4 tint;
  Texture2D Inner;
};
cbuffer Hollow : register(b0) { SamplerState Filter; };

// A struct of resources flattens every array, and an index that varies becomes a switch.
// CHECK-DAG: OpDecorate %Layers_1_ Binding 4
// CHECK-DAG: OpDecorate %material_albedo Binding 5
Texture2D Layers[2];
struct Material {
  Texture2D albedo;
} material;

// CHECK-DAG: OpDecorate %Previous InputAttachmentIndex 3
[[vk::input_attachment_index(3)]] SubpassInput Previous;
// CHECK-DAG: OpTypeImage %float 2D 2 0 0 2 Rgba16f
RWTexture2D<half4> Target;
// With Direct3D's layout, a texture buffer is laid out as a constant buffer.
// CHECK-DAG: ArrayStride 16
tbuffer Weights { float weights[2]; };

// CHECK-DAG: OpDecorate %in_var_BLEND Component 2
// CHECK-DAG: OpExecutionMode %main PostDepthCoverage
// CHECK:     OpSwitch %{{[0-9]+}} %{{[0-9]+}} 0 %{{[0-9]+}} 1
[earlydepthstencil] [[vk::post_depth_coverage]]
float4 main(float2 uv : UV, float blend : BLEND) : SV_Target {
  Target[uint2(uv)] = tint * weights[1] + Previous.SubpassLoad();
  return Inner.Sample(Filter, uv) + Layers[uint(blend)].Sample(Filter, uv) + material.albedo.Sample(Filter, uv);
}
