// A component that is carried through a loop and arithmetic, and then not used, is not computed for SPIR-V.

// RUN: hlslc -T cs_6_0 -spirv %s -Fo - | spirv-dis | FileCheck %s --implicit-check-not Cos
// RUN: hlsl-run -T cs_6_0 %s | FileCheck %s --check-prefix VALUES

StructuredBuffer<float> In; // hlsl-run: In = 4 9 16
RWStructuredBuffer<float> Out; // hlsl-run: Out = 0 0

// CHECK: Sqrt
// CHECK: Floor
// VALUES: Out = 18 58
[numthreads(1, 1, 1)] void main() {
  float3 sum = 0;
  [loop] for (uint i = 0; i < 3; i++)
    sum += float3(sqrt(In[i]), cos(In[i]), floor(In[i]));
  float4 scaled = sum.zyxx * 2;
  Out[0] = scaled.w;
  Out[1] = scaled.x;
}
