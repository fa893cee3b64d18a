// DEFINE: %{entry} =
// DEFINE: %{check} = hlsl-translate --import-hlsl -E %{entry} -T %{entry}_6_5 %s | hlsl-opt --lower-to=dx \
// DEFINE:   | FileCheck %s --check-prefix=%{entry}
// REDEFINE: %{entry} = hs
// RUN: %{check}
// REDEFINE: %{entry} = ds
// RUN: %{check}
// REDEFINE: %{entry} = gs
// RUN: %{check}
// REDEFINE: %{entry} = as
// RUN: %{check}
// REDEFINE: %{entry} = ms
// RUN: %{check}

struct Vertex { float x : X; };
struct Patch { float factors[2] : SV_TessFactor; float extra : EXTRA; };
struct Payload { bool flag; float2x3 m; };

// hs:      dx.patch_or_primitive {{.*}}("SV_TessFactor") indices(0, 1) {{.*}} register(0) column(3)
// hs-NEXT: dx.patch_or_primitive {{.*}}("EXTRA") {{.*}} register(0){{$}}
// hs:      dx.func @patch.entry()
// hs:      %[[MADE:.*]] = dx.load_output_control_point @out.var.X
// hs:      dx.store_patch_constant @out.var.EXTRA %{{.*}}, %[[MADE]]
Patch patch(OutputPatch<Vertex, 2> made) {
    Patch result = { 1, 2, made[1].x };
    return result;
}

// hs:      dx.func @hs() input_vertices(4) {{.*}} patch_function(@patch.entry)
// hs:      %[[POINT:.*]] = dx.output_control_point_id
// hs-NEXT: dx.load_input @in.var.X %{{.*}}, %[[POINT]]
[domain("isoline")] [partitioning("integer")] [outputtopology("line")]
[outputcontrolpoints(2)] [patchconstantfunc("patch")]
Vertex hs(InputPatch<Vertex, 4> given, uint i : SV_OutputControlPointID) { return given[i]; }

// ds: dx.load_patch_constant @in.var.EXTRA
// ds: dx.domain_location component(1)
[domain("isoline")]
float4 ds(Patch constants, float2 at : SV_DomainLocation) : SV_Position { return constants.extra * at.y; }

// gs:      dx.output @[[SECOND:[^ ]*]] {{.*}} register(0) stream(1)
// gs:      dx.store_output @[[SECOND]]
// gs-NEXT: dx.emit_stream stream(1)
// gs-NEXT: dx.cut_stream stream(1)
[maxvertexcount(1)]
void gs(line Vertex given[2], inout PointStream<Vertex> first, inout PointStream<Vertex> second) {
    second.Append(given[1]);
    second.RestartStrip();
}

// as: !Payload = !hlsl.struct<Payload, {flag: i32, m: !hlsl.array<3 x !hlsl.array<2 x f32>>}>
// as: dx.global @shared_payload memory(payload) : !Payload
groupshared Payload shared_payload;

[numthreads(2, 1, 1)]
void as(uint i : SV_GroupIndex) {
    // as:      %[[ROW:.*]] = dx.flattened_thread_id_in_group
    // as:      dx.store %[[PAYLOAD:[0-9]+]], %{{.*}}[%{{.*}}, %{{.*}}, %[[ROW]]]
    // as-NEXT: dx.dispatch_mesh {{.*}}, %[[PAYLOAD]]
    shared_payload.m[i][2] = 1;
    DispatchMesh(1, 1, 1, shared_payload);
}

[numthreads(2, 1, 1)] [outputtopology("line")]
void ms(uint i : SV_GroupIndex, in payload Payload given, out vertices Vertex v[2], out indices uint2 lines[1],
        out primitives bool culled[1] : SV_CullPrimitive) {
    // ms: dx.set_mesh_output_counts
    // ms: dx.store_vertex_output @out.var.X
    // ms: dx.emit_indices
    // ms: dx.store_primitive_output @out.var.SV_CullPrimitive
    SetMeshOutputCounts(2, 1);
    v[i].x = 0;
    lines[0] = uint2(0, 1);
    culled[0] = given.flag;
}
