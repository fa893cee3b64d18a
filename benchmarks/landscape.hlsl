// benchmark: -T ps_6_0
// Marches rays through procedural ground and clouds. A few small functions are inlined some hundred times.

#include "noise.hlsli"

cbuffer View : register(b0) {
  float4x4 ScreenToWorld;
  float3 Eye;
  float Time;
  float3 ToSun;
  float Reach;
};

struct Hit {
  float3 position;
  float distance;
  bool isWater;
};

float Ground(float3 position) {
  float ridges = 1 - abs(Fractal<2>(position * 0.004));
  return position.y - 90 * ridges * ridges - 12 * Fractal<2>(position * 0.05);
}

float3 GroundNormal(float3 position) {
  const float2 e = float2(0.05, -0.05);
  return normalize(e.xyy * Ground(position + e.xyy) + e.yyx * Ground(position + e.yyx) +
                   e.yxy * Ground(position + e.yxy) + e.xxx * Ground(position + e.xxx));
}

bool March(float3 origin, float3 direction, out Hit hit) {
  hit = (Hit)0;
  for (int i = 0; i < 200 && hit.distance < Reach; i++) {
    hit.position = origin + hit.distance * direction;
    hit.isWater = hit.position.y < 0;
    float gap = Ground(hit.position);
    if (hit.isWater || gap < 0.001 * hit.distance)
      return true;
    hit.distance += 0.6 * gap;
  }
  return false;
}

float Shadow(float3 position) {
  float light = 1;
  for (float t = 1; t < 200 && light > 0.01; t *= 1.4)
    light = min(light, 12 * Ground(position + t * ToSun) / t);
  return saturate(light);
}

float3 Sky(float3 origin, float3 direction) {
  float3 color = lerp(float3(0.7, 0.8, 0.9), float3(0.2, 0.4, 0.8), saturate(direction.y));
  color += pow(saturate(dot(direction, ToSun)), 400);
  if (direction.y <= 0.02)
    return color;
  float3 position = origin + direction * (600 - origin.y) / direction.y;
  float cover = smoothstep(0, 0.4, Fractal<3>(position * 0.002 + Time * 0.01));
  return lerp(color, 1, cover);
}

float3 Shade(Hit hit) {
  float3 normal = GroundNormal(hit.position);
  float3 rock = lerp(float3(0.3, 0.25, 0.2), float3(0.45, 0.4, 0.35), Noise(hit.position));
  float3 albedo = lerp(rock, float3(0.15, 0.3, 0.1), smoothstep(0.7, 0.9, normal.y));
  return albedo * (saturate(dot(normal, ToSun)) * Shadow(hit.position) + 0.1 + 0.1 * normal.y);
}

float4 main(float2 screen : TEXCOORD) : SV_Target {
  float3 direction = normalize(mul(ScreenToWorld, float4(screen, 1, 1)).xyz);
  Hit hit, mirrored;
  if (!March(Eye, direction, hit))
    return float4(Sky(Eye, direction), 1);
  float3 color;
  if (hit.isWater) {
    float3 origin = float3(hit.position.x, 0.1, hit.position.z);
    float3 bounce = reflect(direction, normalize(float3(Noise(origin + Time), 20, Noise(origin - Time))));
    color = 0.6 * (March(origin, bounce, mirrored) ? Shade(mirrored) : Sky(origin, bounce));
  } else {
    color = Shade(hit);
  }
  return float4(lerp(0.7, color, exp(-hit.distance / Reach)), 1);
}
