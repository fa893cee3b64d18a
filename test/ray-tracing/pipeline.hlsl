// RUN: hlsl-translate --import-hlsl -T lib_6_7 %s | hlsl-opt --lower-to=dx | hlsl-translate --export-llvm \
// RUN:   | FileCheck %s --check-prefix=DXIL
// RUN: hlslc -T lib_6_7 -spirv -fspv-target-env=vulkan1.2 %s -Fo %t && spirv-val --target-env vulkan1.2 %t
// RUN: spirv-dis %t | FileCheck %s --check-prefixes=SPIRV,KHR --implicit-check-not=RayQuery
// RUN: hlslc -T lib_6_7 -spirv -fspv-extension=SPV_NV_ray_tracing %s -Fo %t && spirv-val %t
// RUN: spirv-dis %t | FileCheck %s --check-prefixes=SPIRV,NV --implicit-check-not=RayQuery
// RUN: %round-trip -T lib_6_7 %s
// RUN: %round-trip -T lib_6_7 -spirv -fspv-target-env=vulkan1.3 %s

// KHR: OpExtension "SPV_KHR_ray_tracing"
// NV: OpExtension "SPV_NV_ray_tracing"
// SPIRV: OpDecorate %RayTmax{{.*}} Volatile

struct [raypayload] Count { uint hits : read(caller, anyhit) : write(caller, anyhit); };
struct [raypayload] Payload {
  float3 colour : read(caller) : write(closesthit);
  Count count;
};
struct Attributes { float2 place; };
struct Argument { int value; };
struct Record { float scale; };

RaytracingAccelerationStructure Scene;
RWStructuredBuffer<float> Out;
[[vk::shader_record_ext]] ConstantBuffer<Record> Material;

// DXIL-LABEL: define {{.*}}launch@@
[shader("raygeneration")] void launch() {
  Payload payload;
  payload.count.hits = 7;
  // DXIL: store i32 7,
  // DXIL: call void @dx.op.traceRay.struct.Payload(i32 157, %dx.types.Handle %{{.*}}, i32 1, i32 2, i32 3, i32 4, i32 5,
  // DXIL: load i32,
  // KHR: OpTraceRayKHR %{{.*}} %uint_1 %uint_2 %uint_3 %uint_4 %uint_5 {{.*}} %RayPayloadKHR_Payload
  // NV: OpTraceNV %{{.*}} %uint_1 %uint_2 %uint_3 %uint_4 %uint_5 {{.*}} %uint_0
  TraceRay(Scene, 1, 2, 3, 4, 5, (RayDesc)0, payload);
  // DXIL: call void @dx.op.callShader.struct.Argument(i32 159, i32 6,
  // KHR: OpExecuteCallableKHR %uint_6 %CallableDataKHR_Argument
  // NV: OpExecuteCallableNV %uint_6 %uint_0
  Argument argument = {payload.count.hits};
  CallShader(6, argument);
  Out[DispatchRaysIndex().y] = payload.colour.x + argument.value;
}

// A hit that is accepted changes the distance.
// DXIL-LABEL: define {{.*}}intersect@@
// DXIL: @dx.op.rayTCurrent.f32(i32 154)
// DXIL: call i1 @dx.op.reportHit.struct.Attributes(i32 158, float %{{.*}}, i32 9,
// DXIL: @dx.op.rayTCurrent.f32(i32 154)
// SPIRV: OpLoad %float %RayTmax
// SPIRV: OpStore %HitAttributeKHR_Attributes
// SPIRV: OpReportIntersection{{.*}} %uint_9
// SPIRV: OpLoad %float %RayTmax
[shader("intersection")] void intersect() {
  Attributes attributes = {1, 2};
  if (ReportHit(RayTCurrent(), 9, attributes)) Out[0] = RayTCurrent();
}

// What is written before the shader ends reaches the caller, from any depth.
// DXIL-LABEL: define {{.*}}filter@@
// DXIL: store i32 11,
// DXIL-NEXT: call void @dx.op.ignoreHit(i32 155)
// DXIL: store i32 12,
// DXIL-NEXT: call void @dx.op.acceptHitAndEndSearch(i32 156)
// DXIL-NOT: store i32 13
// SPIRV: OpStore %{{.*}} %uint_11
// SPIRV-NEXT: OpIgnoreIntersection
// SPIRV: OpStore %{{.*}} %uint_12
// SPIRV-NEXT: OpTerminateRay
// SPIRV-NOT: %uint_13
void reject(inout Count count) {
  count.hits = 11;
  IgnoreHit();
}
[shader("anyhit")] void filter(inout Payload payload, Attributes attributes) {
  if (attributes.place.x < 0) reject(payload.count);
  payload.count.hits = 12;
  AcceptHitAndEndSearch();
  payload.count.hits = 13;
}

// DXIL-LABEL: define {{.*}}shade@@
// DXIL: @dx.op.objectToWorld.f32(i32 151, i32 2, i8 3)
// SPIRV: OpAccessChain %_ptr_ShaderRecordBuffer{{.*}} %Material
[shader("closesthit")] void shade(inout Payload payload, Attributes) {
  payload.colour = ObjectToWorld()[2][3] * Material.scale;
}

// Four bits each, for the caller, closest-hit, miss and any-hit: 1 is `read` and 2 `write`.
// DXIL: !dx.dxrPayloadAnnotations = !{![[ALL:[0-9]+]]}
// DXIL: ![[ALL]] = !{i32 0, %struct.Count undef, ![[COUNT:[0-9]+]], %struct.Payload undef, ![[PAYLOAD:[0-9]+]]}
// DXIL: ![[COUNT]] = !{![[HITS:[0-9]+]]}
// DXIL: ![[HITS]] = !{i32 0, i32 12291}
// DXIL: ![[PAYLOAD]] = !{![[COLOUR:[0-9]+]], ![[NESTED:[0-9]+]]}
// DXIL: ![[COLOUR]] = !{i32 0, i32 33}
