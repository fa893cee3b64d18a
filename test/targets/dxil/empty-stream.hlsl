// RUN: hlslc -T gs_6_0 %s | FileCheck %s

// A stream is active if vertices go to it, even ones that have no members.

// CHECK: OutputStreamMask=3
struct Vertex { float4 position : SV_Position; };
struct Nothing {};

[maxvertexcount(2)]
void main(point Vertex given[1], inout PointStream<Vertex> drawn, inout PointStream<Nothing> counted) {
  Nothing nothing;
  drawn.Append(given[0]);
  counted.Append(nothing);
}
