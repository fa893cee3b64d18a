// benchmark: -T cs_6_0
// Decodes a material with a small network. Nested loops unroll into long straight code, and arrays into values.

#define FEATURES 16
#define HIDDEN 32
#define CHANNELS 8

Texture2DArray<float4> Latents : register(t0);
StructuredBuffer<float4> Weights : register(t1);
RWTexture2DArray<float4> Material : register(u2);
SamplerState Bilinear : register(s3);

cbuffer Image : register(b4) { float2 TexelSize; };

template <uint Inputs, uint Outputs>
void Layer(float inputs[Inputs], out float outputs[Outputs], inout uint offset, bool rectify) {
  [unroll] for (uint row = 0; row < Outputs; row++) {
    float sum = Weights[offset + row / 4][row % 4];
    [unroll] for (uint i = 0; i < Inputs; i += 4) {
      float4 weights = Weights[offset + (Outputs + row * Inputs + i) / 4];
      sum += dot(weights, float4(inputs[i], inputs[i + 1], inputs[i + 2], inputs[i + 3]));
    }
    outputs[row] = rectify ? max(sum, 0.01 * sum) : sum;
  }
  offset += Outputs * (Inputs + 1) / 4;
}

[numthreads(8, 8, 1)] void main(uint2 texel : SV_DispatchThreadID) {
  float features[FEATURES], first[HIDDEN], second[HIDDEN], channels[CHANNELS];
  [unroll] for (uint plane = 0; plane < FEATURES / 4; plane++) {
    float4 latent = Latents.SampleLevel(Bilinear, float3((texel + 0.5) * TexelSize, plane), 0);
    [unroll] for (uint i = 0; i < 4; i++)
      features[4 * plane + i] = latent[i];
  }
  uint offset = 0;
  Layer<FEATURES, HIDDEN>(features, first, offset, true);
  Layer<HIDDEN, HIDDEN>(first, second, offset, true);
  Layer<HIDDEN, CHANNELS>(second, channels, offset, false);
  [unroll] for (uint layer = 0; layer < CHANNELS / 4; layer++) {
    uint i = 4 * layer;
    Material[uint3(texel, layer)] = saturate(float4(channels[i], channels[i + 1], channels[i + 2], channels[i + 3]));
  }
}
