// RUN: hlsl-translate --import-hlsl -T cs_6_5 %s | hlsl-opt --lower-to=dx | hlsl-translate --export-llvm \
// RUN:   | FileCheck %s --check-prefix=DXIL
// RUN: hlslc -T cs_6_5 -spirv %s -Fo %t && spirv-val %t && spirv-dis %t | FileCheck %s --check-prefix=SPIRV
// RUN: %round-trip -T cs_6_6 %s
// RUN: %round-trip -T cs_6_5 -spirv %s

// SPIRV-DAG: OpCapability RayQueryKHR
// SPIRV-DAG: OpExtension "SPV_KHR_ray_query"

RaytracingAccelerationStructure Scene;
RWStructuredBuffer<float> Out;

[numthreads(1, 1, 1)]
void main(uint flags : SV_GroupIndex) {
  // DXIL: %[[Q:.*]] = call i32 @dx.op.allocateRayQuery(i32 178, i32 512)
  RayQuery<RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES> query;
  RayDesc ray = {float3(1, 2, 3), 4, float3(5, 6, 7), 8};

  // Vulkan has no flags of the query itself, so they join those of the call.
  // DXIL: @dx.op.rayQuery_TraceRayInline(i32 179, i32 %[[Q]], {{.*}}, i32 255, float 1.0{{.*}}, float 4.0{{.*}}, float 5.0{{.*}}, float 8.0{{[^,]*$}}
  // SPIRV: %[[FLAGS:.*]] = OpBitwiseOr %uint %uint_512
  // SPIRV: OpRayQueryInitializeKHR %[[Q:[0-9]+]] %{{.*}} %[[FLAGS]] %uint_255 %{{.*}} %float_4 %{{.*}} %float_8
  query.TraceRayInline(Scene, flags, 255, ray);

  // DXIL: @dx.op.rayQuery_Proceed.i1(i32 180, i32 %[[Q]])
  // SPIRV: OpRayQueryProceedKHR %bool %[[Q]]
  while (query.Proceed()) {
    // DXIL: @dx.op.rayQuery_StateScalar.i1(i32 190,
    // SPIRV: %[[OPAQUE:.*]] = OpRayQueryGetIntersectionCandidateAABBOpaqueKHR
    // SPIRV-NEXT: OpLogicalNot %bool %[[OPAQUE]]
    Out[0] = query.CandidateProceduralPrimitiveNonOpaque();
    // DXIL: @dx.op.rayQuery_StateScalar.f32(i32 200,
    // DXIL: @dx.op.rayQuery_CommitNonOpaqueTriangleHit(i32 182,
    // DXIL: @dx.op.rayQuery_StateScalar.f32(i32 200,
    // SPIRV: OpRayQueryGetIntersectionTKHR %float %[[Q]] %uint_1
    // SPIRV: OpRayQueryConfirmIntersectionKHR
    // SPIRV: OpRayQueryGetIntersectionTKHR %float %[[Q]] %uint_1
    float before = query.CommittedRayT();
    query.CommitNonOpaqueTriangleHit();
    Out[1] = before - query.CommittedRayT();
  }

  // Vulkan's `InstanceId` is Direct3D's `InstanceIndex`.
  // DXIL: @dx.op.rayQuery_StateScalar.i32(i32 208,
  // SPIRV: OpRayQueryGetIntersectionInstanceCustomIndexKHR %uint %[[Q]] %uint_1
  Out[2] = query.CommittedInstanceID();
  // DXIL: @dx.op.rayQuery_StateScalar.i32(i32 201,
  // SPIRV: OpRayQueryGetIntersectionInstanceIdKHR %uint %[[Q]] %uint_0
  Out[3] = query.CandidateInstanceIndex();
  // DXIL: @dx.op.rayQuery_StateMatrix.f32(i32 188, i32 %[[Q]], i32 1, i8 3)
  Out[4] = query.CommittedObjectToWorld3x4()[1][3];
  // DXIL: @dx.op.rayQuery_StateMatrix.f32(i32 187, i32 %[[Q]], i32 2, i8 3)
  Out[5] = query.CandidateWorldToObject4x3()[3][2];
}
