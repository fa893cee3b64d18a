// RUN: not hlslc -T gs_6_0 -E uncounted %s 2>&1 | FileCheck %s --check-prefix=UNCOUNTED
// RUN: not hlslc -T gs_6_0 -E miscounted %s 2>&1 | FileCheck %s --check-prefix=MISCOUNTED
// RUN: not hlslc -T gs_6_0 -E mixed %s 2>&1 | FileCheck %s --check-prefix=MIXED
// RUN: not hlslc -T gs_6_0 -E copied %s 2>&1 | FileCheck %s --check-prefix=COPIED
// RUN: not hlslc -T gs_6_0 -E several %s 2>&1 | FileCheck %s --check-prefix=SEVERAL
// RUN: not hlslc -T vs_6_0 -E elsewhere %s 2>&1 | FileCheck %s --check-prefix=ELSEWHERE

// A geometry shader takes one kind of primitive, and writes to streams.

struct Vertex { float4 position : SV_Position; };

// UNCOUNTED: :[[#@LINE+1]]:[[#]]: error: geometry entry point must have a valid maxvertexcount attribute{{$}}
void uncounted(point Vertex v[1], inout PointStream<Vertex> s) {}

[maxvertexcount(3)]
// MISCOUNTED: :[[#@LINE+1]]:[[#]]: error: a 'triangle' input must be an array of 3{{$}}
void miscounted(triangle Vertex v[2], inout PointStream<Vertex> s) {}

[maxvertexcount(3)]
// MIXED: :[[#@LINE+1]]:[[#]]: error: input parameter conflicts with geometry specifier of previous input parameters{{$}}
void mixed(point Vertex v[1], line float w[2] : W, inout PointStream<Vertex> s) {}

[maxvertexcount(3)]
// COPIED: :[[#@LINE+1]]:[[#]]: error: stream-output object must be an inout parameter{{$}}
void copied(point Vertex v[1], PointStream<Vertex> s) {}

[maxvertexcount(3)]
// SEVERAL: :[[#@LINE+1]]:[[#]]: error: when there are several streams, each must be a PointStream{{$}}
void several(point Vertex v[1], inout LineStream<Vertex> s, inout LineStream<Vertex> t) {}

// ELSEWHERE: :[[#@LINE+1]]:[[#]]: error: vertex entry point cannot have this kind of parameter{{$}}
void elsewhere(inout PointStream<Vertex> s) {}
