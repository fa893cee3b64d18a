// Registers become bindings as they do for HLSL, and buffers keep Direct3D's layout.

// RUN: hlslc -T cs_6_0 %s -Fo %t.dxil
// RUN: hlsl-translate --import-dxil %t.dxil | FileCheck %s --check-prefix=IR
// RUN: hlsl-translate --import-dxil --export-spirv -fvk-t-shift 16 all -fvk-u-shift 32 1 %t.dxil -o %t.spv
// RUN: spirv-val %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s

// IR-DAG: resource.declare @Lights register(2) space(0) : !resource.structured_buffer<20>
// IR-DAG: resource.declare @Images register(3) space(1) : !hlsl.array<2 x !resource.texture_2d<vector<2xsi32>, write>>
// CHECK-DAG: OpDecorate %Lights Binding 18
// CHECK-DAG: OpDecorate %Images DescriptorSet 1
// CHECK-DAG: OpDecorate %Images Binding 35
// CHECK-DAG: OpIMul %uint {{.*}} %uint_20
struct Light { float2 a; float3 b; };
StructuredBuffer<Light> Lights : register(t2);
RWTexture2D<int2> Images[2] : register(u3, space1);

[numthreads(8, 1, 1)] void main(uint2 id : SV_DispatchThreadID) { Images[1][id] = Lights[id.x].b.xz; }
