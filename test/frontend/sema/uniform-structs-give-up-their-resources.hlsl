// RUN: hlsl-translate --import-hlsl -T ps_6_0 %s | FileCheck %s

// Each resource in a uniform struct is declared alone, with its own modifiers and the next register of its class. For
// DXIL they come after the plain resources, and the numbers stay in `$Globals`, which comes first.

// CHECK: resource.declare @{{"?}}$Globals
// CHECK: resource.declare @plain
// CHECK: resource.declare @material.layers.0 register(4)
// CHECK: resource.declare @material.layers.1 register(5)
// CHECK: resource.declare @material.counts {{.*}}coherent
struct Material {
  Texture2D<float> layers[2];
  float scale;
  globallycoherent RWBuffer<uint> counts;
};
Material material : register(t4);
Buffer<float> plain;

float main() : SV_Target {
  return material.layers[1][uint2(0, 0)] * material.scale + material.counts[0] + plain[0];
}
