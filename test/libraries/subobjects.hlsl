// Subobjects are checked, and reach the RDAT part of a library and nothing else.
//
// RUN: hlsl-translate --import-hlsl -T lib_6_3 %s | FileCheck %s
// RUN: hlslc -T lib_6_3 %s -Fo %t.dxil && %python -c "import re, sys; \
// RUN:   print(*re.findall('[a-z_]{4,}', open(sys.argv[1], encoding='latin1').read().split('RDAT')[1]))" %t.dxil \
// RUN:   | FileCheck %s --check-prefix=PART
// RUN: %round-trip -T lib_6_3 %s
// RUN: hlslc -T cs_6_0 %s -Fo %t.dxil && not grep RDAT %t.dxil
// RUN: hlslc -T lib_6_3 -spirv %s -Fo %t.spv && spirv-val %t.spv

// PART: association locals raygen miss config flags globals pipeline procedural closest intersect sizes triangles

// CHECK: hlsl.subobject name("config") kind(StateObjectConfig) fields([5])
StateObjectConfig config = {
  STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS | STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS
};
// CHECK: name("globals") kind(GlobalRootSignature) fields(["CBV(b0)"])
GlobalRootSignature globals = { "CBV(b0)" };
static const LocalRootSignature locals = { "UAV(u0, space = 1)" };
// CHECK: name("association") kind(SubobjectToExportsAssociation) fields(["locals", "raygen;;miss"])
SubobjectToExportsAssociation association = { "locals", "raygen;;miss" };
// CHECK: name("sizes") kind(RaytracingShaderConfig) fields([16, 8])
RaytracingShaderConfig sizes = { sizeof(float4), 8.5 };
RaytracingPipelineConfig pipeline = { 2 };
// CHECK: name("flags") kind(RaytracingPipelineConfig1) fields([1, 256])
RaytracingPipelineConfig1 flags = { 1, RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES };
string closest = "closest";
// CHECK: name("triangles") kind(TriangleHitGroup) fields(["", "closest"])
TriangleHitGroup triangles = { "", closest };
ProceduralPrimitiveHitGroup procedural = { "", closest, "intersect" };

[shader("compute")] [numthreads(1, 1, 1)] void main() {}
