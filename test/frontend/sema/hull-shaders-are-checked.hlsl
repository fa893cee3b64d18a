// RUN: not hlslc -T hs_6_0 -E disagrees %s 2>&1 | FileCheck %s --check-prefix=DISAGREES
// RUN: not hlslc -T hs_6_0 -E orphan %s 2>&1 | FileCheck %s --check-prefix=ORPHAN
// RUN: not hlslc -T hs_6_0 -E lines %s 2>&1 | FileCheck %s --check-prefix=LINES
// RUN: not hlslc -T ds_6_0 -E hexagon %s 2>&1 | FileCheck %s --check-prefix=HEXAGON
// RUN: not hlslc -T ds_6_0 -E backwards %s 2>&1 | FileCheck %s --check-prefix=BACKWARDS

// A hull shader names its patch-constant function, and the two agree about their patches.

struct Vertex { float4 position : SV_Position; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
Factors factors() { return (Factors)1; }

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("four")]
void disagrees(InputPatch<Vertex, 3> patch) {}

// DISAGREES: :[[#@LINE+1]]:[[#]]: error: patch constant function's input patch should have 3 elements, but has 4{{$}}
Factors four(InputPatch<Vertex, 4> patch) { return (Factors)1; }

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
// ORPHAN: :[[#@LINE+1]]:[[#]]: error: patch constant function 'absent' must be defined{{$}}
[outputcontrolpoints(3)] [patchconstantfunc("absent")] void orphan() {}

[domain("tri")] [partitioning("integer")] [outputtopology("line")]
[outputcontrolpoints(3)] [patchconstantfunc("factors")]
// LINES: :[[#@LINE+1]]:[[#]]: error: the output topology does not suit the domain: 'isoline' gives lines, and the others give triangles{{$}}
void lines() {}

// HEXAGON: :[[#@LINE+1]]:[[#]]: error: attribute 'domain' must have one of these values: isoline, tri, quad{{$}}
[domain("hex")] void hexagon() {}

// BACKWARDS: :[[#@LINE+1]]:[[#]]: error: domain entry point cannot have this kind of parameter{{$}}
[domain("tri")] void backwards(InputPatch<Vertex, 3> patch) {}
