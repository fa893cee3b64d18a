// Vertex inputs of several shapes, instances, a constant that both stages share, and Direct3D's winding.
// RUN: hlsl-run --vertex vertex -E pixel %s | FileCheck %s --match-full-lines
// RUN: hlsl-run --through-dxil --vertex vertex -E pixel %s | FileCheck %s --match-full-lines

// hlsl-run: screen 2x1
// hlsl-run: draw 3 2
// hlsl-run: POSITION = 0 4   1 -4   0 -4
// hlsl-run: NUMBERS = 1 2 3 4   0*8
// hlsl-run: scale = 10
// hlsl-run: SV_Target = rgba32i

int scale;

struct Varyings {
  float4 position : SV_Position;
  int sum : SUM;
};

// The second instance is clockwise. The first is its mirror image, so it faces away.
Varyings vertex(float2 position : POSITION, int2 numbers[2] : NUMBERS, uint instance : SV_InstanceID) {
  Varyings output;
  output.position = float4(position * float2(instance == 0 ? -1.5 : 1.5, 1), 0, 1);
  output.sum = scale * (numbers[0].y + numbers[1].x) + instance;
  return output;
}

int4 pixel(Varyings input, bool front : SV_IsFrontFace) : SV_Target { return int4(input.sum, front, scale, 0); }

// CHECK: SV_Target = 50 0 10 0 51 1 10 0
