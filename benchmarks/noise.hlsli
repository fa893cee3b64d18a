// Gradient noise, and sums of it.

#ifndef NOISE_HLSLI
#define NOISE_HLSLI

uint3 Scramble(uint3 v) {
  v = v * 747796405u + 2891336453u;
  v += v.yzx * v.zxy;
  v ^= v >> 15;
  return v + v.yzx * v.zxy;
}

float Slope(int3 corner, float3 offset) {
  return dot(float3(Scramble(asuint(corner)) >> 8) / 8388608.0 - 1, offset);
}

float Noise(float3 position) {
  int3 cell = int3(floor(position));
  float3 within = frac(position);
  float3 weight = within * within * (3 - 2 * within);
  float corners[8];
  [unroll] for (int i = 0; i < 8; i++) {
    int3 corner = int3(i & 1, i >> 1 & 1, i >> 2);
    corners[i] = Slope(cell + corner, within - corner);
  }
  float4 edges = lerp(float4(corners[0], corners[2], corners[4], corners[6]),
                      float4(corners[1], corners[3], corners[5], corners[7]), weight.x);
  float2 faces = lerp(edges.xz, edges.yw, weight.y);
  return lerp(faces.x, faces.y, weight.z);
}

template <int Octaves> float Fractal(float3 position) {
  const float3x3 turn = float3x3(0, 1.6, 1.2, -1.6, 0.72, -0.96, -1.2, -0.96, 1.28);
  float sum = 0, amplitude = 0.5;
  [unroll] for (int i = 0; i < Octaves; i++) {
    sum += amplitude * Noise(position);
    position = mul(turn, position);
    amplitude *= 0.5;
  }
  return sum;
}

#endif
