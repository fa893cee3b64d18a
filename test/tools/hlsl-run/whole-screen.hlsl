// A pixel shader alone covers the screen, from the top left. It may write several targets, depth and buffers.
// RUN: hlsl-run -T ps_6_0 %s | FileCheck %s --match-full-lines
// RUN: hlsl-run --through-dxil -T ps_6_0 %s | FileCheck %s --match-full-lines

// hlsl-run: screen 2x2
// hlsl-run: Count = 0
// hlsl-run: SV_Target = rg32f -1 -1
// hlsl-run: SV_Target2 = r32ui
// hlsl-run: SV_Depth = 0.75

RWStructuredBuffer<uint> Count;

void main(float2 coordinate : TEXCOORD, float4 position : SV_Position, out float2 first : SV_Target0,
          out uint third : SV_Target2, out float depth : SV_Depth) {
  if (position.x > 1 && position.y < 1)
    discard;
  InterlockedAdd(Count[0], 1);
  first = coordinate;
  third = 10 * uint(position.y) + uint(position.x) + 1;
  // The last pixel is behind what the depth buffer was cleared to.
  depth = coordinate.x + coordinate.y;
  depth = depth > 1.25 ? 1 : depth / 2;
}

// CHECK:      Count = 3
// CHECK-NEXT: SV_Target = 0.25 0.25 -1 -1 0.25 0.75 -1 -1
// CHECK-NEXT: SV_Target2 = 1 0 11 0
// CHECK-NEXT: SV_Depth = 0.25 0.75 0.5 0.75
