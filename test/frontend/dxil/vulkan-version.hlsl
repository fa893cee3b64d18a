// The default version of Vulkan rises to the newest that anything needs, whatever comes first.

// RUN: hlslc -T cs_6_5 %s -Fo %t.dxil
// RUN: hlsl-translate --import-dxil --export-spirv -fvk-t-shift 8 all %t.dxil -o %t.spv
// RUN: spirv-val --target-env vulkan1.2 %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s

// CHECK: Version: 1.5
RaytracingAccelerationStructure Scene;
RWBuffer<uint> Out;

[numthreads(1, 1, 1)] void main() {
  if (WaveIsFirstLane()) {
    RayQuery<0> query;
    query.TraceRayInline(Scene, 0, 255, (RayDesc)1);
    Out[0] = query.Proceed();
  }
}
