// RUN: hlsl-translate --import-hlsl -T cs_6_0 %s | hlsl-opt --lower-to=dx | hlsl-translate --export-llvm | FileCheck %s

// One query gives both the size of a level and the number of levels.

// CHECK:     call {{.*}} @dx.op.getDimensions(i32 72, {{.*}}, i32 2)
// CHECK-NOT: call {{.*}} @dx.op.getDimensions
Texture2D<float> Image;
RWStructuredBuffer<uint3> Sizes;

[numthreads(1, 1, 1)]
void main() {
  uint3 size;
  Image.GetDimensions(2, size.x, size.y, size.z);
  Sizes[0] = size;
}
