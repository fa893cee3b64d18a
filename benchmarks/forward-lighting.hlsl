// benchmark: -T ps_6_0
// An engine's main pixel shader: layers of material, shadow cascades, clustered lights, probes and fog.

#include "noise.hlsli"

#define FOR_EACH_LAYER(DO) DO(Base) DO(Moss) DO(Mud) DO(Snow)

static const float Pi = 3.14159265;
static const uint Cascades = 4;

struct Layer {
  float4 tint;
  float scale, roughness, metalness, threshold;
};

struct Light {
  float3 position;
  float radius;
  float3 color;
  uint kind;
  float3 direction;
  float spread;
  float4x4 toShadow;
  int shadowSlice;
};

struct Surface {
  float3 position, normal, toEye, albedo;
  float roughness, metalness, coat;
};

struct Pixel {
  float4 screen : SV_Position;
  float3 position : POSITION;
  float3 normal : NORMAL;
  float4 blend : COLOR;
};

cbuffer Frame {
  float4x4 ToCascade[Cascades];
  float4 CascadeEnds, ProbeBounds[2], Irradiance[9];
  float3 Eye, ToSun, SunColor, FogColor;
  float FogDensity, ShadowTexel;
  uint3 Clusters;
};

#define DECLARE(name) Texture2D name##Color, name##Normal; cbuffer name##Constants { Layer name; };
FOR_EACH_LAYER(DECLARE)

Texture2DArray<float> Shadows;
TextureCubeArray Probes;
Texture2D<float2> Reflectance;
StructuredBuffer<Light> Lights;
ByteAddressBuffer ClusterLists;
SamplerState Repeating, Clamped;
SamplerComparisonState Nearer;

float4 Triplanar(Texture2D image, float3 position, float3 normal) {
  float3 weights = pow(abs(normal), 4);
  weights /= dot(weights, 1);
  return weights.x * image.Sample(Repeating, position.yz) + weights.y * image.Sample(Repeating, position.zx) +
         weights.z * image.Sample(Repeating, position.xy);
}

void Cover(inout Surface surface, Layer layer, Texture2D colors, Texture2D normals, float3 normal, float amount) {
  float3 position = surface.position * layer.scale;
  float4 color = Triplanar(colors, position, normal) * layer.tint, detail = Triplanar(normals, position, normal);
  amount = smoothstep(layer.threshold - 0.1, layer.threshold + 0.1, amount * color.a + 0.2 * Noise(position));
  surface.albedo = lerp(surface.albedo, color.rgb, amount);
  surface.normal = normalize(lerp(surface.normal, normal + detail.xyz * 2 - 1, amount));
  surface.roughness = lerp(surface.roughness, layer.roughness * detail.a, amount);
  surface.metalness = lerp(surface.metalness, layer.metalness, amount);
  surface.coat *= 1 - amount * layer.roughness;
}

float3 Fresnel(float3 straight, float cosine) { return lerp(straight, 1, pow(1 - cosine, 5)); }

float Highlight(float roughness, float toLight, float toEye, float halfway) {
  float width = max(roughness * roughness, 0.002), spread = halfway * halfway * (width * width - 1) + 1;
  float hidden = lerp(2 * toLight * toEye, toLight + toEye, width);
  return width * width / (2 * Pi * spread * spread * max(hidden, 1e-5));
}

float3 Reflected(Surface surface, float3 toLight) {
  float3 halfway = normalize(toLight + surface.toEye);
  float3 cosines = saturate(mul(float3x3(toLight, surface.toEye, halfway), surface.normal));
  float grazing = saturate(dot(toLight, halfway));
  float3 specular = Fresnel(lerp(0.04, surface.albedo, surface.metalness), grazing);
  float3 coat = surface.coat * Fresnel(0.04, grazing);
  float3 below = surface.albedo * (1 - surface.metalness) * (1 - specular) / Pi +
                 specular * Highlight(surface.roughness, cosines.x, cosines.y, cosines.z);
  return cosines.x * lerp(below, Highlight(0.1, cosines.x, cosines.y, cosines.z), coat);
}

template <int Radius> float Lit(float4x4 toShadow, float3 position, float slice) {
  float4 projected = mul(toShadow, float4(position, 1));
  projected.xyz /= projected.w;
  if (any(saturate(projected.xyz) != projected.xyz))
    return 1;
  float sum = 0, total = 0;
  [unroll] for (int y = -Radius; y <= Radius; y++) {
    [unroll] for (int x = -Radius; x <= Radius; x++) {
      float weight = exp2(-float(x * x + y * y) / Radius);
      float3 place = float3(projected.xy + float2(x, y) * ShadowTexel, slice);
      sum += weight * Shadows.SampleCmpLevelZero(Nearer, place, projected.z);
      total += weight;
    }
  }
  return sum / total;
}

float SunShadow(float3 position, float depth) {
  [unroll] for (uint i = 0; i < Cascades - 1; i++) {
    [branch] if (depth < CascadeEnds[i]) {
      float lit = Lit<2>(ToCascade[i], position, i), fade = saturate(10 * depth / CascadeEnds[i] - 9);
      return fade > 0 ? lerp(lit, Lit<1>(ToCascade[i + 1], position, i + 1), fade) : lit;
    }
  }
  return Lit<1>(ToCascade[Cascades - 1], position, Cascades - 1);
}

float3 FromLight(Surface surface, Light light) {
  float3 offset = light.position - surface.position;
  float strength = saturate(1 - length(offset) / light.radius);
  if (strength == 0)
    return 0;
  if (light.shadowSlice >= 0)
    strength *= Lit<2>(light.toShadow, surface.position, light.shadowSlice);
  float3 reflected = 0;
  switch (light.kind) {
  case 0:
    reflected = Reflected(surface, normalize(offset));
    break;
  case 1:
    strength *= smoothstep(light.spread, 1, dot(normalize(offset), -light.direction));
    reflected = Reflected(surface, normalize(offset));
    break;
  default:
    [unroll] for (int i = -2; i <= 2; i++)
      reflected += 0.2 * Reflected(surface, normalize(offset + i * light.spread * light.direction));
    break;
  }
  return reflected * light.color * strength / dot(offset, offset);
}

float3 FromSurroundings(Surface surface) {
  float3 n = surface.normal, mirror = reflect(-surface.toEye, n), diffuse = 0, specular = 0;
  float basis[9] = {1, n, n.xyz * n.yzx, 3 * n.z * n.z - 1, n.x * n.x - n.y * n.y};
  [unroll] for (uint i = 0; i < 9; i++)
    diffuse += basis[i] * Irradiance[i].rgb;
  [unroll] for (uint probe = 0; probe < 2; probe++) {
    float3 offset = surface.position - ProbeBounds[probe].xyz;
    float4 place = float4(mirror * ProbeBounds[probe].w + offset, probe);
    float weight = saturate(1 - length(offset) / ProbeBounds[probe].w);
    specular = lerp(specular, Probes.SampleLevel(Clamped, place, 8 * surface.roughness).rgb, weight);
  }
  float2 terms = Reflectance.SampleLevel(Clamped, float2(dot(n, surface.toEye), surface.roughness), 0);
  return diffuse * surface.albedo + specular * (lerp(0.04, surface.albedo, surface.metalness) * terms.x + terms.y);
}

float4 main(Pixel pixel) : SV_Target {
  float3 normal = normalize(pixel.normal);
  Surface surface = {pixel.position, normal, normalize(Eye - pixel.position), 0.5, 0.5, 0.5, 1, 0, 1};
  uint channel = 0;
#define COVER(name) Cover(surface, name, name##Color, name##Normal, normal, pixel.blend[channel++]);
  FOR_EACH_LAYER(COVER)

  float3 color = FromSurroundings(surface);
  color += SunColor * Reflected(surface, ToSun) * SunShadow(pixel.position, pixel.screen.w);
  uint3 cluster = min(uint3(pixel.screen.xy / 64, log2(1 + pixel.screen.w)), Clusters - 1);
  uint2 list = ClusterLists.Load2(8 * (cluster.x + Clusters.x * (cluster.y + Clusters.y * cluster.z)));
  for (uint i = 0; i < list.y; i++)
    color += FromLight(surface, Lights[ClusterLists.Load(list.x + 4 * i)]);

  float fog = FogDensity * pixel.screen.w * (1 + Fractal<2>(0.1 * pixel.position));
  return float4(lerp(FogColor, color, exp(-fog)), 1);
}
