// RUN: hlsl-translate --import-hlsl -T cs_6_0 %s | hlsl-opt --lower-to=resource | FileCheck %s
// RUN: hlsl-translate --import-hlsl -T cs_6_0 -Gis %s | FileCheck %s --check-prefix=STRICT

// What goes into a precise variable, member or result is exact, however it gets there. The rest is fast.

// CHECK: hlsl.sin %{{[0-9]+}} : f32
// CHECK: hlsl.cos %{{[0-9]+}} : f32
// CHECK: hlsl.tan %{{[0-9]+}} fast : f32
// CHECK: hlsl.sinh %{{[0-9]+}} : f32
// CHECK: hlsl.cosh %{{[0-9]+}} : f32
// CHECK: hlsl.tanh %{{[0-9]+}} : f32
// STRICT: hlsl.func
// STRICT-NOT: fast
RWStructuredBuffer<float> Data;

struct Pair {
  precise float exact;
  float loose;
};

void produce(out float result) { result = sinh(Data[3]); }
precise float exactResult() { return cosh(Data[4]); }

[numthreads(1, 1, 1)]
void main() {
  precise float initialized = sin(Data[0]);
  Pair pair = {cos(Data[1]), tan(Data[2])};
  precise float written;
  produce(written);
  float returned = exactResult();
  precise float2 swizzled = 0;
  swizzled.y = tanh(Data[5]);
  Data[0] = initialized + pair.exact + pair.loose + written + returned + swizzled.y;
}
