// RUN: hlsl-translate --import-hlsl -T ps_6_0 %s | FileCheck %s --implicit-check-not=hlsl.variable

// Only a local that is written, passed by reference or indexed at run time gets memory.

// CHECK: hlsl.variable : !hlsl.ptr<vector<2xf32>>
// CHECK: hlsl.variable : !hlsl.ptr<vector<3xf32>>
// CHECK: hlsl.variable : !hlsl.ptr<!hlsl.array<2 x f32>>
void clear(out float3 value) { value = 0; }

float main(float4 input : A, int index : B) : SV_Target {
  float kept = input[index];
  float fixedIndices[3] = {kept, 1, 2};
  float2 written = kept;
  written.y++;
  float3 passed = 1;
  clear(passed);
  float indexed[2] = {fixedIndices[0], written.y};
  return indexed[index] + passed.x;
}
