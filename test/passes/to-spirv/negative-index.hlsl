// RUN: hlslc -T ps_6_0 -spirv %s -Fo %t
// RUN: spirv-val --target-env vulkan1.0 %t

// Unrolling makes constants of indices that are out of range, in code that may never run.

static const float Table[2] = {1, 2};

float main(int first : FIRST, float4 vector4 : V) : SV_Target {
  float sum = 0, local[2] = {3, 4};
  float2x2 grid = vector4;
  local[first] = 5;
  grid[first][first] = 6;
  [unroll] for (int index = -1; index < 5; index++) {
    if (index == first) sum += Table[index] + local[index] + vector4[index] + grid[index][index];
  }
  return sum;
}
