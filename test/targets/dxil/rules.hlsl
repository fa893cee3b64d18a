// What Direct3D's validator would refuse is refused at its place in the source.

RWStructuredBuffer<uint> Out;
Texture2D Image;
SamplerState Sampler;
struct Vertex { float4 position : SV_Position; };

// RUN: not hlslc -T cs_6_0 -E endless %s -Fo %t 2>&1 | FileCheck %s --check-prefix=ENDLESS
// ENDLESS: :[[#@LINE+2]]:{{.*}}: error: this loop never ends, which DXIL does not allow
[numthreads(1, 1, 1)] void endless() {
    while (true) Out[0] += 1;
}

// RUN: not hlslc -T cs_6_0 -E uninitialized %s -Fo %t 2>&1 | FileCheck %s --check-prefix=UNINITIALIZED
// UNINITIALIZED: :[[#@LINE+1]]:{{.*}}: error: a value that was never initialized is stored to a resource
[numthreads(1, 1, 1)] void uninitialized() { uint x; Out[0] = x; }

// RUN: not hlslc -T cs_6_0 -E both_ways %s -Fo %t 2>&1 | FileCheck %s --check-prefix=BOTH-WAYS
// BOTH-WAYS: :[[#@LINE+1]]:{{.*}}: error: a shader may increment or decrement a buffer's counter, but not both
[numthreads(1, 1, 1)] void both_ways() { Out.IncrementCounter(); Out.DecrementCounter(); }

// RUN: not hlslc -T cs_6_0 -E too_much %s -Fo %t 2>&1 | FileCheck %s --check-prefix=TOO-MUCH
// TOO-MUCH: :[[#@LINE+1]]:{{.*}}: error: the bytes of groupshared memory must be from 0 to 32768, not 32772
groupshared uint large[8193];
[numthreads(2, 1, 1)] void too_much(uint i : SV_GroupIndex) { large[i] = i; Out[i] = large[1]; }

// RUN: not hlslc -T cs_6_6 -E no_quads %s -Fo %t 2>&1 | FileCheck %s --check-prefix=NO-QUADS
// NO-QUADS: :[[#@LINE+1]]:{{.*}}: error: derivatives need a group that divides into quads, which 3x1x1 does not
[numthreads(3, 1, 1)] void no_quads(uint i : SV_GroupIndex) { Out[i] = ddx(float(i)); }

// RUN: not hlslc -T vs_6_0 -E sampling %s -Fo %t 2>&1 | FileCheck %s --check-prefix=SAMPLING
// SAMPLING: :[[#@LINE+1]]:{{.*}}: error: a vertex shader cannot use the operation 'sample'
float4 sampling(float2 at : AT) : SV_Position { return Image.Sample(Sampler, at); }

// RUN: not hlslc -T ps_6_0 -E offset %s -Fo %t 2>&1 | FileCheck %s --check-prefix=OFFSET
// OFFSET: :[[#@LINE+1]]:{{.*}}: error: before shader model 6.7, a texel offset must be a constant from -8 to 7
float4 offset(float2 at : AT, int2 by : BY) : SV_Target { return Image.Sample(Sampler, at, by); }

// RUN: not hlslc -T vs_6_0 -E partial %s -Fo %t 2>&1 | FileCheck %s --check-prefix=PARTIAL
// PARTIAL: :[[#@LINE+1]]:{{.*}}: error: not all components of the output 'SV_Position' are written
void partial(out float4 position : SV_Position) { position.xy = 0; }

// RUN: not hlslc -T gs_6_0 -E talkative %s -Fo %t 2>&1 | FileCheck %s --check-prefix=TALKATIVE
// TALKATIVE: :[[#@LINE+1]]:{{.*}}: error: the scalars in all vertices of a geometry shader must be from 0 to 1024, not 1028
[maxvertexcount(257)] void talkative(point Vertex v[1], inout PointStream<Vertex> s) { s.Append(v[0]); }

// RUN: not hlslc -T ds_6_0 -E factors %s -Fo %t 2>&1 | FileCheck %s --check-prefix=FACTORS
// FACTORS: :[[#@LINE+1]]:{{.*}}: error: the domain 'quad' needs 4 values of 'SV_TessFactor', not 3
[domain("quad")] float4 factors(float edges[3] : SV_TessFactor) : SV_Position { return edges[0]; }

// RUN: not hlslc -T as_6_5 -E sometimes %s -Fo %t 2>&1 | FileCheck %s --check-prefix=SOMETIMES
// SOMETIMES: :[[#@LINE+1]]:{{.*}}: error: an amplification shader must call 'DispatchMesh' before it ends
[numthreads(2, 1, 1)] void sometimes() { Vertex v = (Vertex)0; if (Out[0]) DispatchMesh(1, 1, 1, v); }

// RUN: not hlslc -T ms_6_5 -E uncounted %s -Fo %t 2>&1 | FileCheck %s --check-prefix=UNCOUNTED
// UNCOUNTED: :[[#@LINE+3]]:{{.*}}: error: 'SetMeshOutputCounts' must be called on every way to an output of the mesh
[numthreads(1, 1, 1)] [outputtopology("line")] void uncounted(out vertices Vertex v[1], out indices uint2 lines[1]) {
    if (Out[0]) SetMeshOutputCounts(1, 0);
    v[0].position = 0;
}

// RUN: not hlslc -T hs_6_0 -E hull %s -Fo %t 2>&1 | FileCheck %s --check-prefix=HULL
// HULL: :[[#@LINE+1]]:{{.*}}: error: a patch-constant function has no control point of its own
void patch(uint i : SV_OutputControlPointID, out float edges[2] : SV_TessFactor) { edges[0] = edges[1] = i; }
[domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(1)]
[patchconstantfunc("patch")] void hull() {}
