// Both targets describe a tessellation stage alike, without the arrays that SPIR-V has around each control point.

// RUN: hlslc -T hs_6_0 --reflect - %s | FileCheck %s
// RUN: hlslc -T hs_6_0 -spirv --reflect - %s | FileCheck %s

// CHECK:      "stage": "hull",
// CHECK:      "output_topology": "triangle_cw",
// CHECK-NEXT: "domain": "tri",
// CHECK-NEXT: "partitioning": "fractional_odd",
// CHECK-NEXT: "input_vertices": 4,
// CHECK-NEXT: "output_vertices": 3,
// CHECK-NEXT: "inputs": [
// CHECK:        "semantic": "POINT",
// CHECK:        "components": 2,
// CHECK-NEXT:   "rows": 1
// CHECK:      "patch_constants": [
// CHECK:        "system_value": "SV_TessFactor",
// CHECK:        "system_value": "SV_InsideTessFactor",

struct Point { float2 at : POINT; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };

Factors factors() { return (Factors)2; }

[domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
[patchconstantfunc("factors")]
Point main(InputPatch<Point, 4> points, uint i : SV_OutputControlPointID) { return points[i]; }
