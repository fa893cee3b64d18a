// Loading, filtering, gathering, measuring and storing texels.
// RUN: hlsl-run %s | FileCheck %s --match-full-lines
// RUN: hlsl-run --through-dxil %s | FileCheck %s --match-full-lines

// hlsl-run: picture = r32f 2x2 layers 2 1 2 3 4 10 20 30 40
// hlsl-run: blend = linear clamp
// hlsl-run: counts = r32ui 2x1 5 6
// hlsl-run: out = float 0*6
@group(0) @binding(0) var picture: texture_2d_array<f32>;
@group(0) @binding(1) var blend: sampler;
@group(0) @binding(2) var counts: texture_storage_2d<r32uint, read_write>;
@group(0) @binding(3) var<storage, read_write> out: array<f32, 6>;

fn middle(texture: texture_2d_array<f32>, layer: u32) -> f32 {
  return textureSampleLevel(texture, blend, vec2(0.5), layer, 0).x;
}

@compute @workgroup_size(1) fn main() {
  let count = textureLoad(counts, vec2(1, 0));
  // CHECK-DAG: out = float 30 25 3 2 2 1
  out = array(textureLoad(picture, vec2(0, 1), 1, 0).x, middle(picture, 1), textureGather(0, picture, blend, vec2(0.5), 0).x,
              f32(textureNumLayers(picture)), f32(textureDimensions(counts).x), f32(count.w));
  // CHECK-DAG: counts = 12 6
  textureStore(counts, vec2(0, 0), count * 2);
}
