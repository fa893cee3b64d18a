// A container of each stage keeps its signatures through import and export, and gives valid SPIR-V.

// DEFINE: %{flags} =
// DEFINE: %{check} = hlslc %{flags} %s -Fo %t.dxil \
// DEFINE:   && hlsl-translate --import-dxil %t.dxil -o %t.mlir \
// DEFINE:   && hlsl-translate --export-llvm %t.mlir | opt -passes=verify -disable-output \
// DEFINE:   && hlsl-opt --lower-to=spirv %t.mlir | hlsl-translate --export-spirv | spirv-val --target-env vulkan1.2 \
// DEFINE:   && hlsl-opt --lower-to=dx %t.mlir | hlsl-translate --export-dxil -o %t.again \
// DEFINE:   && hlslc -dumpbin %t.dxil -Fc - | sed '/shader hash/,$d' > %t.before \
// DEFINE:   && hlslc -dumpbin %t.again -Fc - | sed '/shader hash/,$d' | diff %t.before -

// REDEFINE: %{flags} = -T vs_6_0 -E vertex -pack-optimized
// RUN: %{check}
// REDEFINE: %{flags} = -T hs_6_0 -E hull
// RUN: %{check}
// REDEFINE: %{flags} = -T ds_6_2 -E domain
// RUN: %{check}
// REDEFINE: %{flags} = -T gs_6_0 -E geometry
// RUN: %{check}
// REDEFINE: %{flags} = -T ps_6_6 -E pixel
// RUN: %{check}
// REDEFINE: %{flags} = -T as_6_5 -E amplification
// RUN: %{check}
// REDEFINE: %{flags} = -T ms_6_8 -E mesh
// RUN: %{check}

struct Vertex {
  float weight : WEIGHT;
  float4 position : SV_Position;
  centroid float2 uv[2] : TEXCOORD1;
  float3 normal : NORMAL;
  nointerpolation uint material : MATERIAL;
};

Vertex make(float4 position, uint i) {
  Vertex v = {position.w, position, position.xy, position.zw, position.xyz, i};
  return v;
}

Vertex vertex(float4 position : POSITION, uint i : SV_VertexID) { return make(position, i); }

struct Factors {
  float edges[3] : SV_TessFactor;
  float inside : SV_InsideTessFactor;
};

Factors factors(const OutputPatch<Vertex, 3> patch, uint id : SV_PrimitiveID) {
  Factors f = {patch[0].weight, patch[1].weight, patch[2].weight, id};
  return f;
}

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
[patchconstantfunc("factors")]
Vertex hull(InputPatch<Vertex, 3> patch, uint i : SV_OutputControlPointID) { return patch[2 - i]; }

[domain("tri")] Vertex domain(Factors f, float3 at : SV_DomainLocation, const OutputPatch<Vertex, 3> patch) {
  return make(patch[0].position * at.x + patch[1].position * at.z, f.inside);
}

[maxvertexcount(3)]
void geometry(triangle Vertex corners[3], uint id : SV_PrimitiveID, inout TriangleStream<Vertex> stream) {
  for (uint i = 0; i < id; ++i) stream.Append(corners[i]);
  stream.RestartStrip();
}

Texture2D Maps[4] : register(t1);
SamplerState Filter : register(s0);

float4 pixel(Vertex v, bool front : SV_IsFrontFace, uint sample : SV_SampleIndex, out float depth : SV_Depth) : SV_Target1 {
  clip(v.weight);
  depth = EvaluateAttributeAtSample(v.normal, sample).x;
  return front ? Maps[NonUniformResourceIndex(v.material)].Sample(Filter, v.uv[v.material & 1], int2(1, -1)) : ddx(v.position);
}

struct Payload {
  uint count;
  float4 centers[2];
};
groupshared Payload Shared;

[numthreads(2, 1, 1)] void amplification(uint i : SV_GroupIndex) {
  Shared.centers[i] = i;
  InterlockedAdd(Shared.count, 1);
  DispatchMesh(1, 1, 1, Shared);
}

struct Primitive { bool culled : SV_CullPrimitive; };

[numthreads(3, 1, 1)] [outputtopology("triangle")]
void mesh(uint i : SV_GroupIndex, in payload Payload given, out vertices Vertex corners[3], out indices uint3 triangles[1],
          out primitives Primitive faces[1]) {
  SetMeshOutputCounts(3, 1);
  corners[i] = make(given.centers[i & 1], i);
  triangles[0] = uint3(0, 1, 2);
  faces[0].culled = given.count == 0;
}
