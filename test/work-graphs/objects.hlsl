// RUN: hlslc -T lib_6_8 -Fc - %s | FileCheck %s
// RUN: hlslc -T lib_6_8 -Od -Zi -Qembed_debug -Fo %t %s
// RUN: %round-trip -T lib_6_8 %s

struct [NodeTrackRWInputSharing] Work { bool done; float2x3 byColumns; row_major float2x3 byRows; uint count; };
struct Item { float value; };
RWByteAddressBuffer Log;

// CHECK: %[[WORK:struct.Work[.0-9]*]] = type { i32, [3 x [2 x float]], [2 x [3 x float]], i32 }

template <typename T> void send(NodeOutput<T> output, T record) {
  ThreadNodeOutputRecords<T> records = output.GetThreadNodeOutputRecords(1);
  records.Get() = record;
  records.OutputComplete();
  records.OutputComplete();
}

// CHECK-LABEL: define void @broadcast()
// CHECK: %[[MADE:.*]] = call %dx.types.NodeRecordHandle @dx.op.createNodeInputRecordHandle(i32 250, i32 0)
// CHECK: %[[INPUT:.*]] = call {{.*}} @dx.op.annotateNodeRecordHandle(i32 251, {{.*}} %[[MADE]], {{.*}} { i32 357, i32 56 })
// CHECK: @dx.op.createNodeOutputHandle(i32 247, i32 1)
// CHECK: @dx.op.annotateNodeHandle(i32 249, {{.*}} { i32 22, i32 4 })
// CHECK: %[[RECORD:.*]] = call %[[WORK]] addrspace(6)* @dx.op.getNodeRecordPtr.[[WORK]](i32 239, {{.*}} %[[INPUT]], i32 0)
// CHECK: atomicrmw add i32 addrspace(6)* {{.*}}, i32 3
// CHECK: @dx.op.barrierByNodeRecordHandle(i32 246, {{.*}} %[[INPUT]], i32 5)
// CHECK: @dx.op.finishedCrossGroupSharing(i32 243, {{.*}} %[[INPUT]])
// CHECK: @dx.op.getRemainingRecursionLevels(i32 253)
// CHECK: @dx.op.indexNodeHandle(i32 248,
// CHECK-DAG: %[[RECORD]], i32 0, i32 1, i32 2, i32 1
// CHECK-DAG: %[[RECORD]], i32 0, i32 2, i32 1, i32 2
// CHECK: @dx.op.allocateNodeOutputRecords(i32 238, {{.*}}, i32 1, i1 true)
// CHECK: @dx.op.annotateNodeRecordHandle(i32 251, {{.*}} { i32 38, i32 4 })
// CHECK: store float {{.*}} addrspace(6)*
// CHECK: @dx.op.outputComplete(i32 241,
// CHECK-NOT: @dx.op.outputComplete
[Shader("node")] [NodeDispatchGrid(2, 1, 1)] [NumThreads(4, 1, 1)]
void broadcast(RWDispatchNodeInputRecord<Work> work, EmptyNodeOutput unused, NodeOutputArray<Item> items) {
  InterlockedAdd(work.Get().count, 3);
  Barrier(work, DEVICE_SCOPE | GROUP_SYNC);
  if (!work.FinishedCrossGroupSharing()) return;
  NodeOutput<Item> output = items[GetRemainingRecursionLevels()];
  Item item = {work.Get().byColumns[1][2] + work.Get().byRows[1][2]};
  send(output, item);
}

// CHECK-LABEL: define void @coalesce()
// CHECK: %[[COUNT:.*]] = call i32 @dx.op.getInputRecordCount(i32 242,
// CHECK: @dx.op.allocateNodeOutputRecords(i32 238, {{.*}}, i32 %[[COUNT]], i1 false)
// CHECK: @dx.op.annotateNodeRecordHandle(i32 251, {{.*}} { i32 70, i32 4 })
// CHECK: @dx.op.barrierByMemoryType(i32 244, i32 8, i32 3)
// CHECK: @dx.op.nodeOutputIsValid(i32 252,
// CHECK: @dx.op.incrementOutputCount(i32 240, {{.*}}, i32 2, i1 false)
// CHECK: @dx.op.incrementOutputCount(i32 240, {{.*}}, i32 3, i1 true)
// CHECK: @dx.op.barrierByMemoryHandle(i32 245, {{.*}}, i32 4)
[Shader("node")] [NodeLaunch("coalescing")] [NumThreads(4, 1, 1)]
void coalesce([MaxRecords(4)] GroupNodeInputRecords<Item> input, uint index : SV_GroupIndex,
              [MaxRecords(4)] NodeOutput<Item> items, EmptyNodeOutput signal) {
  GroupNodeOutputRecords<Item> records = items.GetGroupNodeOutputRecords(input.Count());
  if (index < input.Count()) records[index] = input[index];
  Barrier(NODE_OUTPUT_MEMORY, GROUP_SCOPE | GROUP_SYNC);
  records.OutputComplete();
  if (signal.IsValid()) signal.GroupIncrementOutputCount(2);
  signal.ThreadIncrementOutputCount(3);
  Barrier(Log, DEVICE_SCOPE);
}

// A variable may hold new records in each round, and outputs may be kept where the code says which is meant.
// CHECK-LABEL: define void @repeat()
// CHECK-COUNT-2: @dx.op.outputComplete(i32 241,
[Shader("node")] [NodeLaunch("thread")]
void repeat(NodeOutput<Item> first, NodeOutput<Item> second) {
  NodeOutput<Item> outputs[2] = {first, second};
  ThreadNodeOutputRecords<Item> records;
  for (uint which = 0; which < 2; which++) {
    for (uint round = 0; round < Log.Load(0); round++) {
      records = outputs[which].GetThreadNodeOutputRecords(1);
      records[0].value = round;
      records.OutputComplete();
    }
  }
}
