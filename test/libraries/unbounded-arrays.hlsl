// RUN: hlslc -T lib_6_3 %s | FileCheck %s

// An unbounded array that has no register yet keeps its constant index.

// CHECK: @Tables, i32 0, i32 5)
Buffer<float> Tables[];

export float sixth() { return Tables[5][0]; }
