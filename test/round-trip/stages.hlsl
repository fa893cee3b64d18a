// Signatures, textures and options survive printing after every pass.
// RUN: %round-trip -T vs_6_0 -E vertex -Zpr %s
// RUN: %round-trip -T vs_6_0 -E vertex -spirv -fvk-use-dx-layout %s
// RUN: %round-trip -T ps_6_2 -E pixel -enable-16bit-types -Gis %s
// RUN: %round-trip -T ps_6_2 -E pixel -enable-16bit-types -spirv -fvk-t-shift 100 0 %s

struct Varyings {
  float4 position : SV_Position;
  float2 coordinate : TEXCOORD0;
  nointerpolation uint layer : LAYER;
};

float4x4 transform;
Texture2D<float4> layers[4] : register(t1);
SamplerState filter;

Varyings vertex(float3 position : POSITION, uint instance : SV_InstanceID) {
  Varyings result = {mul(transform, float4(position, 1)), position.xy, instance % 4};
  return result;
}

half4 pixel(Varyings input) : SV_Target {
  static const half weights[] = {0.25h, 0.5h, 0.125h, 1.0h};
  float4 color = layers[NonUniformResourceIndex(input.layer)].Sample(filter, input.coordinate);
  clip(color.a - 0.5);
  return half4(color) * weights[input.layer];
}
