// RUN: hlsl-translate --import-hlsl -T cs_6_0 %s | FileCheck %s --implicit-check-not=unreached

// Every resource is declared, since an unused one takes a binding too. Other declarations must be reached.

// CHECK: resource.declare @Idle register(2) space(1) : !resource.texture_2d<vector<4xf32>>
// CHECK-NEXT: resource.declare @Out : !resource.typed_buffer<f32, write>
// CHECK-NEXT: hlsl.entry_point @main name("main") stage(compute) threads(1, 2, 3) initializer(@initialize_statics)
// CHECK-NEXT: hlsl.global @scale space(private) : f32
// CHECK: hlsl.func @main()
// CHECK: hlsl.call @twice(
// CHECK: hlsl.call @twice.1(
// CHECK-DAG: hlsl.func @twice(%{{.*}}: si32) -> f32
// CHECK-DAG: hlsl.func @twice.1(%{{.*}}: f32) -> f32
Texture2D Idle : register(t2, space1);
RWBuffer<float> Out;
groupshared float unreachedShared;
static float scale = Out[1];

float unreachedFunction() { return unreachedShared; }
float twice(int value) { return 2 * value; }
float twice(float value) { return 2 * value; }

[numthreads(1, 2, 3)]
void main() {
  Out[0] = twice(1) + twice(scale);
  return;
  unreachedFunction();
}
