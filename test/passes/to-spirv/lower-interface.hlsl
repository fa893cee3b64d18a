// RUN: hlslc -spirv -T vs_6_0 -E vertex -fvk-invert-y -fvk-support-nonzero-base-instance %s -Fo %t
// RUN: spirv-val --target-env vulkan1.0 %t && spirv-dis %t | FileCheck %s --check-prefix=VERTEX
// RUN: hlslc -spirv -T ps_6_0 -E pixel %s -Fo %t
// RUN: spirv-val --target-env vulkan1.0 %t && spirv-dis %t | FileCheck %s --check-prefix=PIXEL --implicit-check-not=UNUSED
// RUN: hlslc -spirv -T ps_6_0 -E pixel -fspv-preserve-interface -fvk-stage-io-order=alpha -fspv-reflect %s -Fo %t
// RUN: spirv-val --target-env vulkan1.0 %t && spirv-dis %t | FileCheck %s --check-prefix=ALL

// Locations follow the declarations, used or not. A matrix takes one for each row, and a bool is a flat uint.
struct Varyings {
  float4 position : SV_Position;
  float2x3 basis : BASIS;
  float unused : UNUSED;
  centroid float2 uv : UV;
  bool lit : LIT;
  float2 far : SV_ClipDistance1;
  float near : SV_ClipDistance0;
};

// VERTEX-DAG: OpCapability DrawParameters
// VERTEX-DAG: OpDecorate %out_var_SV_Position BuiltIn Position
// VERTEX-DAG: OpDecorate %out_var_UNUSED Location 2
// VERTEX-DAG: OpDecorate %out_var_LIT Location 4
// VERTEX-DAG: OpDecorate %in_var_POSITION Location 3
// VERTEX-DAG: OpTypePointer Output %_arr_float_uint_3
// VERTEX-DAG: OpISub
// VERTEX-DAG: OpFNegate
Varyings vertex([[vk::location(3)]] float4 position : POSITION, uint instance : SV_InstanceID) {
  Varyings result = (Varyings)instance;
  result.position = position;
  return result;
}

// PIXEL-DAG: OpExecutionMode %pixel DepthReplacing
// PIXEL-DAG: OpExecutionMode %pixel DepthLess
// PIXEL-DAG: OpDecorate %in_var_UV Location 3
// PIXEL-DAG: OpDecorate %in_var_UV Centroid
// PIXEL-DAG: OpDecorate %in_var_LIT Flat
// PIXEL-DAG: OpDecorate %out_var_SV_Target2 Location 2
// PIXEL-DAG: InterpolateAtSample %in_var_UV %uint_1
// PIXEL-DAG: OpAccessChain %_ptr_Input_float %in_var_SV_ClipDistance1 %uint_2
// PIXEL-DAG: OpKill
// ALL-DAG: OpDecorate %in_var_LIT Location 2
// ALL-DAG: OpDecorate %in_var_UNUSED Location 3
// ALL-DAG: OpDecorateString %in_var_UNUSED UserSemantic "UNUSED"
float4 pixel(Varyings input, out float depth : SV_DepthLessEqual) : SV_Target2 {
  clip(input.uv);
  depth = input.far.y;
  return float4(EvaluateAttributeAtSample(input.uv, 1).yx, input.lit, 1);
}
