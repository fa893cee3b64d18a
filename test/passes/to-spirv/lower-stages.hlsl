// DEFINE: %{flags} =
// DEFINE: %{version} = vulkan1.0
// DEFINE: %{compile} = hlslc -spirv -fspv-target-env=%{version} %{flags} %s -Fo %t \
// DEFINE:   && spirv-val --target-env %{version} %t && spirv-dis %t | FileCheck %s --check-prefix

struct Vertex {
  float4 position : SV_Position;
  float2 uv : UV;
  float clip : SV_ClipDistance;
};
struct Patch {
  float edges[3] : SV_TessFactor;
  float inside : SV_InsideTessFactor;
  float bulge : BULGE;
};

// The first invocation runs the patch function, after all have written their control points.
// REDEFINE: %{flags} = -T hs_6_0 -E hull
// RUN: %{compile} HULL
// HULL-DAG: OpExecutionMode %hull SpacingFractionalOdd
// HULL-DAG: OpExecutionMode %hull OutputVertices 3
// HULL-DAG: OpDecorate %out_var_BULGE Location 0
// HULL-DAG: OpDecorate %out_var_BULGE Patch
// HULL-DAG: OpDecorate %out_var_UV Location 1
// HULL:     OpControlBarrier
// HULL:     OpIEqual %bool %{{[0-9]+}} %uint_0
// HULL:     OpAccessChain %{{.*}} %out_var_UV %uint_2
Patch constants(OutputPatch<Vertex, 3> points) {
  Patch patch = {1, 2, 3, 4, points[2].uv.x};
  return patch;
}
[domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
[patchconstantfunc("constants")]
Vertex hull(InputPatch<Vertex, 3> points, uint i : SV_OutputControlPointID) { return points[2 - i]; }

// The domain shader finds the same locations, whatever the order of its parameters.
// REDEFINE: %{flags} = -T ds_6_0 -E domain
// RUN: %{compile} DOMAIN
// DOMAIN-DAG: OpDecorate %in_var_BULGE Location 0
// DOMAIN-DAG: OpDecorate %in_var_UV Location 1
// DOMAIN-DAG: BuiltIn TessCoord
[domain("tri")]
float4 domain(OutputPatch<Vertex, 3> points, Patch patch, float3 place : SV_DomainLocation) : SV_Position {
  return points[1].uv.xyxy * place.z * patch.bulge;
}

// REDEFINE: %{flags} = -T gs_6_0 -E geometry
// RUN: %{compile} GEOMETRY
// GEOMETRY-DAG: OpExecutionMode %geometry InputLines
// GEOMETRY-DAG: OpExecutionMode %geometry Invocations 2
// GEOMETRY-DAG: OpDecorate %out_var_EXTRA Stream 1
// GEOMETRY:     OpEmitStreamVertex %uint_0
// GEOMETRY:     OpEmitStreamVertex %uint_1
// GEOMETRY:     OpEndStreamPrimitive %uint_1
struct Extra {
  uint value : EXTRA;
};
[maxvertexcount(2)] [instance(2)]
void geometry(line Vertex ends[2], uint i : SV_GSInstanceID, inout PointStream<Vertex> first,
              inout PointStream<Extra> second) {
  first.Append(ends[i]);
  second.Append((Extra)i);
  second.RestartStrip();
}

// REDEFINE: %{version} = vulkan1.2
// REDEFINE: %{flags} = -T as_6_5 -E amplify
// RUN: %{compile} AMPLIFY
// AMPLIFY:      %shared_payload = OpVariable %{{.*}} TaskPayloadWorkgroupEXT
// AMPLIFY:      OpControlBarrier
// AMPLIFY-NEXT: OpEmitMeshTasksEXT %uint_2 %uint_3 %uint_1 %shared_payload
// REDEFINE: %{version} = vulkan1.1
// RUN: %{compile} AMPLIFY-NV
// AMPLIFY-NV: OpDecorate %payload_scale PerTaskNV
// AMPLIFY-NV: OpDecorate %payload_scale Offset 4
// AMPLIFY-NV: BuiltIn TaskCountNV
struct Payload {
  uint first;
  float scale;
};
groupshared Payload shared_payload;
[numthreads(1, 1, 1)]
void amplify() {
  shared_payload.scale = 2;
  DispatchMesh(2, 3, 1, shared_payload);
}

// REDEFINE: %{version} = vulkan1.2
// REDEFINE: %{flags} = -T ms_6_5 -E mesh
// RUN: %{compile} MESH
// MESH-DAG: BuiltIn PrimitiveTriangleIndicesEXT
// MESH-DAG: OpDecorate %out_var_EXTRA PerPrimitive
// MESH:     OpSetMeshOutputsEXT %uint_3 %uint_1
// MESH:     OpAccessChain %_ptr_Output_float %out_var_UV %{{[0-9]+}} %uint_1
// REDEFINE: %{version} = vulkan1.1
// RUN: %{compile} MESH-NV
// MESH-NV-DAG: BuiltIn PrimitiveIndicesNV
// MESH-NV-DAG: BuiltIn PrimitiveCountNV
[numthreads(3, 1, 1)] [outputtopology("triangle")]
void mesh(uint i : SV_GroupIndex, in payload Payload given, out vertices Vertex corners[3],
          out indices uint3 triangles[1], out primitives Extra extras[1]) {
  SetMeshOutputCounts(3, 1);
  corners[i].uv.y = given.scale;
  corners[i].clip = i;
  triangles[0] = uint3(0, 1, 2);
  extras[0].value = given.first;
}
