// A textured triangle, tinted from corner to corner:
//
//   hlsl-run --vertex vertex -E pixel --png triangle.png examples/triangle.hlsl
//
// Add --texture Tiles=FILE.png to draw it with a picture of your own.
//
// hlsl-run: screen 320x280
// hlsl-run: POSITION = 0 0.9     0.9 -0.9   -0.9 -0.9
// hlsl-run: TEXCOORD = 2 0       4 4        0 4
// hlsl-run: COLOR    = 1 0.3 0.2   0.2 1 0.3   0.3 0.4 1
// hlsl-run: Tiles    = rgba8 2x2   255 255 255 255   128 128 128 255
// hlsl-run:                        128 128 128 255   255 255 255 255
// hlsl-run: Filter   = point wrap

Texture2D<float4> Tiles;
SamplerState Filter;

struct Varyings {
  float4 position : SV_Position;
  float2 coordinate : TEXCOORD;
  float3 tint : COLOR;
};

Varyings vertex(float2 position : POSITION, float2 coordinate : TEXCOORD, float3 tint : COLOR) {
  Varyings output = {float4(position, 0, 1), coordinate, tint};
  return output;
}

float4 pixel(Varyings input) : SV_Target {
  return float4(input.tint * Tiles.Sample(Filter, input.coordinate).rgb, 1);
}
