// RUN: hlslc -T lib_6_8 -enable-16bit-types -Fc - %s > %t.listing
// RUN: FileCheck %s < %t.listing
// RUN: hlsl-translate --import-hlsl -T lib_6_8 -enable-16bit-types %s | FileCheck %s --check-prefix=HLSL
// RUN: %round-trip -T lib_6_8 -enable-16bit-types %s

struct Header { double time; };
// The grid lies after the base, and after the padding of its own struct.
struct Size { uint16_t kind; uint2 groups : SV_DispatchGrid; };
struct [NodeTrackRWInputSharing] Work : Header { Size size; };
struct Small { uint16_t groups[3] : SV_DispatchGrid; };

// CHECK-DAG: ![[WORK:[0-9]+]] = !{i32 0, i32 24, i32 1, ![[WORK_GRID:[0-9]+]], i32 2, i32 8}
// CHECK-DAG: ![[WORK_GRID]] = !{i32 12, i32 5, i32 2}
// CHECK-DAG: ![[SMALL:[0-9]+]] = !{i32 0, i32 6, i32 1, ![[SMALL_GRID:[0-9]+]], i32 2, i32 2}
// CHECK-DAG: ![[SMALL_GRID]] = !{i32 0, i32 3, i32 3}

// CHECK-DAG: ![[SPREAD:[0-9]+]] = !{!"Spread", i32 2}
// CHECK-DAG: ![[OTHER:[0-9]+]] = !{!"Other", i32 0}
// CHECK-DAG: ![[MOST:[0-9]+]] = !{i32 100, i32 50, i32 1}
// CHECK-DAG: i32 13, i32 1, i32 14, i1 true, i32 15, ![[SPREAD]], i32 16, i32 7, i32 17, ![[OTHER]], i32 22, ![[MOST]], i32 19, i32 5, i32 20,
// CHECK-DAG: !{i32 1, i32 869, i32 2, ![[WORK]]}
// CHECK-DAG: ![[FIRST:[0-9]+]] = !{!"first", i32 0}
// CHECK-DAG: !{i32 1, i32 6, i32 2, ![[SMALL]], i32 3, i32 0, i32 4, i32 1, i32 0, ![[FIRST]]}
// CHECK-DAG: ![[TARGETS:[0-9]+]] = !{!"Targets", i32 4}
// CHECK-DAG: !{i32 1, i32 22, i32 2, ![[SMALL]], i32 3, i32 16, i32 5, i32 9, i32 6, i1 true, i32 0, ![[TARGETS]]}
// CHECK-DAG: !{i32 1, i32 26, i32 3, i32 0, i32 5, i32 -1, i32 6, i1 true, i32 0,
[Shader("node")] [NodeID("Spread", 2)] [NodeIsProgramEntry] [NodeLocalRootArgumentsTableIndex(7)]
[NodeShareInputOf("Other")] [NodeMaxDispatchGrid(100, 50, 1)] [NodeMaxRecursionDepth(5)] [NumThreads(8, 1, 1)]
void spread(globallycoherent RWDispatchNodeInputRecord<Work> work,
            [MaxRecordsSharedWith(second)] NodeOutput<Small> first,
            [MaxRecords(16)] [NodeID("Targets", 4)] [NodeArraySize(9)] [AllowSparseNodes] NodeOutputArray<Small> second,
            [UnboundedSparseNodes] EmptyNodeOutputArray third) {}

// CHECK-DAG: i32 13, i32 2, i32 15, !{{[0-9]+}}, i32 16, i32 -1, i32 20, !{{[0-9]+}}}
// CHECK-DAG: !{i32 1, i32 9, i32 3, i32 32}
// HLSL: name("gather") stage(node) threads(4, 1, 1)
// HLSL-SAME: input = {kind = "empty_input", max_records = 32 : i64}, launch = "coalescing"})
[Shader("node")] [NodeLaunch("coalescing")] [NumThreads(4, 1, 1)]
void gather([MaxRecords(32)] EmptyNodeInput input) {}

// CHECK-DAG: i32 13, i32 3, i32 15, !{{[0-9]+}}, i32 16, i32 -1}
// HLSL: name("alone") stage(node) threads(1, 1, 1)
[Shader("node")] [NodeLaunch("thread")]
void alone() {}
