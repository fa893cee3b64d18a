// RUN: hlsl-translate --import-hlsl -T cs_6_5 %s | hlsl-opt --lower-to=dx | FileCheck %s --check-prefix=DX
// RUN: hlslc -T cs_6_5 -spirv %s -Fo %t && spirv-val %t && spirv-dis %t | FileCheck %s --check-prefix=SPIRV
// RUN: hlslc -T cs_6_5 -spirv -Od %s -Fo %t && spirv-val %t

RaytracingAccelerationStructure Scene;

template <uint Flags> void start(RayQuery<Flags> query, uint mask) { query.TraceRayInline(Scene, 0, mask, (RayDesc)0); }
void restart(out RayQuery<1> query, inout RaytracingAccelerationStructure scene) {
  query.TraceRayInline(scene, 0, 2, (RayDesc)0);
}

struct Tracer {
  RayQuery<2> query;
  void stop() { query.Abort(); }
};

// DX: %[[STATIC:.*]] = dx.allocate_ray_query flags(1)
static RayQuery<1> shared_query;

// Only the queries that are chosen at run time go into an array.
// SPIRV: OpTypeArray %{{.*}} %uint_3

[numthreads(1, 1, 1)]
void main(uint index : SV_GroupIndex) {
  // DX: dx.ray_query_trace_ray_inline %[[STATIC]],
  // DX: dx.ray_query_trace_ray_inline %[[STATIC]],
  // SPIRV: OpRayQueryInitializeKHR %[[STATIC:[0-9]+]] %{{[0-9]+}} %uint_1 %uint_1
  // SPIRV: OpRayQueryInitializeKHR %[[STATIC]] %{{[0-9]+}} %uint_1 %uint_2
  start(shared_query, 1);
  restart(shared_query, Scene);

  // DX: %[[MEMBER:.*]] = dx.allocate_ray_query flags(2)
  // DX: dx.ray_query_trace_ray_inline %[[MEMBER]],
  // DX: dx.ray_query_abort %[[MEMBER]]
  // SPIRV: OpRayQueryInitializeKHR %[[MEMBER:[0-9]+]] %{{[0-9]+}} %uint_2 %uint_3
  // SPIRV: OpRayQueryTerminateKHR %[[MEMBER]]
  Tracer tracer;
  start(tracer.query, 3);
  Tracer copy = tracer;
  copy.stop();

  // DX-COUNT-3: dx.allocate_ray_query flags(4)
  // DX-NOT: dx.allocate_ray_query
  // SPIRV: %[[CHOSEN:.*]] = OpAccessChain
  // SPIRV: OpRayQueryInitializeKHR %{{[0-9]+}} %{{[0-9]+}} %uint_4 %uint_4
  RayQuery<4> several[3], unused;
  start(several[index], 4);
}
