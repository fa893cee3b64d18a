// RUN: hlsl-translate --import-hlsl -T cs_6_0 %s | FileCheck %s --implicit-check-not=hlsl.load

// Reading the vector and writing it back would undo what another thread wrote to its other components.

// CHECK: hlsl.address_of @cell
// CHECK-COUNT-2: hlsl.store {{.*}} : !hlsl.ptr<f32, groupshared>, f32
// CHECK: hlsl.buffer_element
// CHECK-COUNT-2: hlsl.store {{.*}} : !hlsl.ptr<f32, resource>, f32
// CHECK: hlsl.buffer_element
// CHECK-NEXT: hlsl.store {{.*}} : !hlsl.ptr<vector<4xf32>, resource>, vector<4xf32>
groupshared float4 cell;
RWStructuredBuffer<float4> Out;

[numthreads(1, 1, 1)]
void main() {
  cell.xz = 1;
  Out[0].wy = 2;
  Out[1].wzyx = 3;
}
