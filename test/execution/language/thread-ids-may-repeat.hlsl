// RUN: hlsl-run %s | FileCheck %s
// RUN: hlsl-run --through-dxil %s | FileCheck %s
// RUN: hlslc -T cs_6_0 -spirv %s -Fo %t && spirv-val --target-env vulkan1.0 %t
// RUN: hlslc -T cs_6_0 %s -Fo %t

// A compute shader may take one system value several times, with any of its types, as generated code does.

// hlsl-run: Out = 0*3
// CHECK: Out = 0 111 222
RWStructuredBuffer<uint> Out;

[numthreads(3, 1, 1)]
void main(uint3 first : SV_GroupThreadID, uint3 second : SV_GroupThreadID, int third : SV_GroupThreadID) {
  Out[first.x] = first.x * 100 + second.x * 10 + third;
}
