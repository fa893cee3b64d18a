// RUN: hlsl-translate --import-hlsl -T gs_6_0 -E geometry %s | FileCheck %s --check-prefix=GEOMETRY
// RUN: hlsl-translate --import-hlsl -T hs_6_0 -E hull %s | FileCheck %s --check-prefix=HULL
// RUN: hlsl-translate --import-hlsl -T as_6_5 -E amplify %s | FileCheck %s --check-prefix=AMPLIFY
// RUN: hlsl-translate --import-hlsl -T ms_6_5 -E mesh %s | FileCheck %s --check-prefix=MESH
// RUN: hlslc -T ms_6_5 -E mesh -spirv -fspv-target-env=vulkan1.3 -Fo %t %s
// RUN: spirv-dis %t | FileCheck %s --check-prefix=SPIRV

struct Vertex {
  float4 position : SV_Position;
  uint tag : TAG;
};

// GEOMETRY: corners: {{.*}} {per_vertex}, strip: ui32 {inout, stream = !Vertex}
// GEOMETRY: hlsl.entry_point {{.*}} input_primitive(line) topology(triangle) output_vertices(4) instances(2)
// GEOMETRY: hlsl.append
// GEOMETRY: hlsl.restart_strip
[maxvertexcount(4)] [instance(2)]
void geometry(line Vertex corners[2], inout TriangleStream<Vertex> strip) {
  strip.Append(corners[1]);
  strip.RestartStrip();
}

// HULL: finished: {{.*}} {output_patch}
// HULL: hlsl.entry_point {{.*}} input_vertices(3) {{.*}} output_vertices(2) domain(isoline) partitioning(integer)
// HULL-SAME: patch_function(@factors)
void factors(OutputPatch<Vertex, 2> finished, out float edges[2] : SV_TessFactor) {
  edges[0] = edges[1] = finished[0].tag;
}

[domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(2)]
[patchconstantfunc("factors")]
Vertex hull(InputPatch<Vertex, 3> patch, uint index : SV_OutputControlPointID) { return patch[index]; }

struct Task { uint tag; };
groupshared Task task;

// AMPLIFY: hlsl.dispatch_mesh {{.*}} !hlsl.ptr<!Task, groupshared>
[numthreads(1, 1, 1)]
void amplify() {
  task.tag = 1;
  DispatchMesh(1, 2, 3, task);
}

// The outputs of a mesh cannot be read, so a swizzle of one is stored component by component.
// MESH: given: !Task {payload}, points: {{.*}} {out, per_vertex}, lines: {{.*}} {indices, out}
// MESH: hlsl.set_mesh_output_counts
// MESH-NOT: hlsl.load
// MESH-COUNT-2: hlsl.store {{.*}} : !hlsl.ptr<f32>, f32
// SPIRV: OpDecorate %out_var_TAG Flat
[numthreads(1, 1, 1)] [outputtopology("line")]
void mesh(in payload Task given, out vertices Vertex points[2], out indices uint2 lines[1]) {
  SetMeshOutputCounts(2, 1);
  points[0].position.xw = 1;
  points[0].tag = given.tag;
  lines[0] = uint2(0, 1);
}
