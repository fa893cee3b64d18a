// RUN: hlslc -T ds_6_0 %s | FileCheck %s

// An index that turns out to be constant and out of range becomes 0, since the validator would refuse it.

// CHECK-DAG: @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 0)
// CHECK-DAG: @dx.op.createHandle(i32 57, i8 0, i32 0, i32 1, i1 false)
struct Point { float height : HEIGHT; };
Buffer<float> Tables[] : register(t1);

float before(uint table) { return Tables[table - 1][0]; }
float at(const OutputPatch<Point, 3> patch, uint index) { return patch[index + 1].height; }

[domain("tri")]
float4 main(const OutputPatch<Point, 3> patch, float edges[3] : SV_TessFactor, float inside : SV_InsideTessFactor)
    : SV_Position {
  return at(patch, 2) + before(0);
}
