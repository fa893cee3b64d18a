// RUN: hlsl-translate --import-hlsl -T cs_6_0 %s | hlsl-opt --lower-to=resource --hlsl-simplify | FileCheck %s
// Empty structs take no component of a texel, however many there are.

struct Empty {};
struct Texel {
  Empty a, b, c, d;
  Empty many[100000000];
  float x;
};
RWBuffer<Texel> Texels;

// CHECK:      %[[OLD:.*]] = resource.load_texel {{.*}} -> f32
// CHECK-NEXT: %[[NEW:.*]] = hlsl.sqrt %[[OLD]]
// CHECK:      resource.store_texel %{{.*}}, %{{.*}}, %[[NEW]] :
[numthreads(1, 1, 1)]
void main() { Texels[0].x = sqrt(Texels[1].x); }
