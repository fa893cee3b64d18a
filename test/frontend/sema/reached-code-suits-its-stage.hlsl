// RUN: not hlslc -T vs_6_1 -spirv -Fo %t %s 2>&1 | FileCheck %s --implicit-check-not=error:

// For SPIR-V these are errors even where the result is unused, but not where nothing can reach them.

Texture2D image;
SamplerState smooth;
SamplerComparisonState shadow;
[[vk::input_attachment_index(0)]] SubpassInput earlier;

void for_pixels() { discard; }

void main(nointerpolation float2 uv : UV) {
  // CHECK: :[[#@LINE+1]]:[[#]]: error: a vertex shader cannot use 'Sample'
  image.Sample(smooth, uv);
  image.SampleLevel(smooth, uv, 0);
  // CHECK: :[[#@LINE+1]]:[[#]]: error: a vertex shader cannot use 'SubpassLoad'
  earlier.SubpassLoad();
  // CHECK: :[[#@LINE+1]]:[[#]]: error: a vertex shader cannot use 'GetAttributeAtVertex'
  GetAttributeAtVertex(uv, 0);
  // CHECK: :[[#@LINE+1]]:[[#]]: error: 'GetRenderTargetSampleCount' has no equivalent in Vulkan
  uint count = GetRenderTargetSampleCount();
  // CHECK: :[[#@LINE+1]]:[[#]]: error: 'WaveGetLaneCount' needs Vulkan 1.1
  count = WaveGetLaneCount();
  // CHECK: :[[#@LINE+1]]:[[#]]: error: the level of detail of a comparison sampler needs shader model 6.8
  image.CalculateLevelOfDetail(shadow, uv);
  if (false) for_pixels();
}
