// A ray query raises the shader model, unless -T has chosen one.
// RUN: hlsl-translate --import-wgsl --export-llvm %s | FileCheck %s
// RUN: not hlsl-translate --import-wgsl -T cs_6_4 %s 2>&1 | FileCheck %s --check-prefix=OLD
enable wgpu_ray_query;
@group(0) @binding(0) var scene: acceleration_structure;
@group(0) @binding(1) var<storage, read_write> distance: f32;

@compute @workgroup_size(1) fn main() {
  // OLD: ray-queries.wgsl:[[@LINE+1]]:3: error: a ray query needs shader model 6.5 or later
  var query: ray_query;
  // CHECK: call void @dx.op.rayQuery_TraceRayInline({{.*}}, i32 4, i32 255, float 1.0{{.*}}, float 2.0{{.*}}, float 3.0{{.*}}, float 5.0{{.*}}e-01, float 0.0{{.*}}, float 8.0
  rayQueryInitialize(&query, scene, RayDesc(4, 255, 0.5, 8, vec3(1, 2, 3), vec3(0, 0, 1)));
  // CHECK: @dx.op.rayQuery_Proceed
  while rayQueryProceed(&query) {}
  distance = rayQueryGetCommittedIntersection(&query).t;
}
// CHECK: !{!"cs", i32 6, i32 5}
