// RUN: not hlslc -T ms_6_5 -E many %s 2>&1 | FileCheck %s --check-prefix=MANY
// RUN: not hlslc -T ms_6_5 -E pairs %s 2>&1 | FileCheck %s --check-prefix=PAIRS
// RUN: not hlslc -T ms_6_5 -E uneven %s 2>&1 | FileCheck %s --check-prefix=UNEVEN
// RUN: not hlslc -T ms_6_5 -E twice %s 2>&1 | FileCheck %s --check-prefix=TWICE
// RUN: not hlslc -T as_6_5 -E crowded %s 2>&1 | FileCheck %s --check-prefix=CROWDED

// The outputs of a mesh shader are arrays that suit each other and its topology.

struct Vertex { float4 position : SV_Position; };

[numthreads(1, 1, 1)] [outputtopology("triangle")]
// MANY: :[[#@LINE+1]]:[[#]]: error: 'vertices' must be an output, and an array of at most 256 elements{{$}}
void many(out vertices Vertex v[257]) {}

[numthreads(1, 1, 1)] [outputtopology("triangle")]
// PAIRS: :[[#@LINE+1]]:[[#]]: error: the elements of 'indices' must be 'uint3' for this topology{{$}}
void pairs(out vertices Vertex v[3], out indices uint2 i[1]) {}

[numthreads(1, 1, 1)] [outputtopology("triangle")]
// UNEVEN: :[[#@LINE+1]]:[[#]]: error: 'indices' and 'primitives' must have the same length{{$}}
void uneven(out indices uint3 i[1], out primitives Vertex p[2]) {}

[numthreads(1, 1, 1)] [outputtopology("triangle")]
// TWICE: :[[#@LINE+1]]:[[#]]: error: a mesh shader can have only one 'payload' parameter{{$}}
void twice(in payload Vertex a, in payload Vertex b) {}

// CROWDED: :[[#@LINE+1]]:30: error: the thread group of this shader must have at most 128 by 128 by 128 threads, and 128 in all{{$}}
[numthreads(129, 1, 1)] void crowded() {}
