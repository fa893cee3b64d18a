// A library keeps what it exports and what it calls, under their mangled names.

// RUN: hlslc -T lib_6_6 %s -Fo %t.dxil
// RUN: hlsl-translate --import-dxil %t.dxil -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: hlsl-translate --export-llvm %t.mlir | FileCheck %s --check-prefix=LLVM

struct Payload { float4 color; bool missed; };
RaytracingAccelerationStructure Scene;

// CHECK-DAG: hlsl.external @shade link_name("?shade@@YAMUPayload@@V?$vector@I$01@@@Z") signature({{.*}}) result(f32)
// LLVM-DAG: declare float @"\01?shade@@YAMUPayload@@V?$vector@I$01@@@Z"(ptr byref(%struct.Payload), <2 x i32>)
float shade(inout Payload payload, uint2 pixel);

// CHECK-DAG: hlsl.entry_point @start name("start") stage(library) signature({{.*}}) link_name("?start@@YA?AUPayload@@M@Z")
// LLVM-DAG: define void @"\01?start@@YA?AUPayload@@M@Z"(ptr sret(%struct.Payload) %0, float %1)
export Payload start(float level) { return (Payload)level; }

// CHECK-DAG: hlsl.entry_point @generate name("generate") stage(raygeneration)
// CHECK-DAG: hlsl.trace_ray
[shader("raygeneration")] void generate() {
  Payload payload = start(0);
  TraceRay(Scene, 0, 255, 0, 1, 0, (RayDesc)1, payload);
  shade(payload, DispatchRaysIndex().xy);
}

// CHECK-DAG: hlsl.entry_point @test name("test") stage(anyhit)
// CHECK-DAG: hlsl.ignore_hit
[shader("anyhit")] void test(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
  payload.color.xy = hit.barycentrics;
  if (payload.missed) IgnoreHit();
}
