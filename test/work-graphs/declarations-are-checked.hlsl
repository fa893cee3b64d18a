// RUN: not hlslc -T lib_6_8 -Fo %t %s 2> %t.errors
// RUN: FileCheck %s < %t.errors

#define BROADCASTING [Shader("node")] [NumThreads(4, 1, 1)]
#define COALESCING [Shader("node")] [NodeLaunch("coalescing")] [NumThreads(4, 1, 1)]
#define THREAD [Shader("node")] [NodeLaunch("thread")]

struct Item { float value; };
struct Empty {};
struct WithTexture { Texture2D texture; };
struct [NodeTrackRWInputSharing] Tracked { float value; };

// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: 'float' is not valid as a node record type
void number(NodeOutput<float> output);
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: 'Empty' is empty
void empty(NodeOutput<Empty> output);
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: 'WithTexture' holds an object
void object(NodeOutput<WithTexture> output);
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: 'globallycoherent' is not a valid modifier
void coherent(globallycoherent RWThreadNodeInputRecord<Item> input);
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: attribute 'MaxRecords' may only be used with output nodes and
void most([MaxRecords(2)] ThreadNodeInputRecord<Item> input);
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: attribute 'NodeArraySize' may only be used with node output arrays
void size([NodeArraySize(2)] NodeOutput<Item> output);
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: attribute 'UnboundedSparseNodes' conflicts
void sizes([NodeArraySize(2)] [UnboundedSparseNodes] EmptyNodeOutputArray output);
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: attribute 'MaxRecordsSharedWith' conflicts
void both([MaxRecords(2)] [MaxRecordsSharedWith(b)] EmptyNodeOutput a, EmptyNodeOutput b);
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: attribute 'NodeID' only allowed on node shaders
[Shader("compute")] [NumThreads(1, 1, 1)] [NodeID("a")] void compute() {}

void methods(ThreadNodeInputRecord<Item> input, RWDispatchNodeInputRecord<Item> untracked, EmptyNodeOutput output) {
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: read-only variable is not assignable
  input.Get().value = 1;
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: no matching member function for call to 'Get'
  input.Get(1);
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: type 'ThreadNodeInputRecord<Item>' does not provide a subscript operator
  input[0];
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: no member named 'Count' in 'EmptyNodeOutput'
  output.Count();
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: use of FinishedCrossGroupSharing() requires
  untracked.FinishedCrossGroupSharing();
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: invalid MemoryTypeFlags
  Barrier(16, 0);
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: invalid SemanticFlags
  Barrier(UAV_MEMORY, 8);
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: DEVICE_SCOPE needs memory that other groups can see
  Barrier(GROUP_SHARED_MEMORY, DEVICE_SCOPE);
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: GROUP_SCOPE needs memory that other threads can see
  Barrier(input, GROUP_SCOPE);
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: no matching function for call to 'Barrier'
  Barrier(output, 0);
}

// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: attribute 'NodeLaunch' must have one of these values
[Shader("node")] [NodeLaunch("mesh")] void launch() {}
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: node entry point must return 'void'
THREAD float result() { return 0; }
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: thread launch nodes must have a thread group size of (1,1,1)
THREAD [NumThreads(2, 1, 1)] void several() {}
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: node entry point must have a valid numthreads attribute
[Shader("node")] [NodeLaunch("coalescing")] void threadless() {}
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: a broadcasting node must have either
BROADCASTING void gridless() {}
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: a node may not have both
BROADCASTING [NodeDispatchGrid(1, 1, 1)] [NodeMaxDispatchGrid(1, 1, 1)] void grids() {}
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: 'NodeDispatchGrid' may only be used with broadcasting nodes
COALESCING [NodeDispatchGrid(1, 1, 1)] void grid() {}
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: 'NodeDispatchGrid' component value must be between 1 and 65535
BROADCASTING [NodeDispatchGrid(1, 65536, 1)] void wide() {}
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: 'NodeDispatchGrid' X * Y * Z product may not exceed 16777215
BROADCASTING [NodeDispatchGrid(256, 256, 256)] void large() {}
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: broadcasting node shader 'blind' with NodeMaxDispatchGrid
BROADCASTING [NodeMaxDispatchGrid(2, 1, 1)] void blind(DispatchNodeInputRecord<Item> input) {}
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: NodeMaxRecursionDepth may not exceed 32
THREAD [NodeMaxRecursionDepth(33)] void deep() {}
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: 'EmptyNodeInput' may not be used with thread nodes
THREAD void mismatched(EmptyNodeInput input) {}
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: a node may not have more than one input record
COALESCING void inputs(EmptyNodeInput first, GroupNodeInputRecords<Item> second) {}
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: NodeTrackRWInputSharing attribute cannot be applied
THREAD void tracked(RWThreadNodeInputRecord<Tracked> input) {}
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: attribute 'MaxRecordsSharedWith' must name another output
THREAD void selfish([MaxRecordsSharedWith(output)] EmptyNodeOutput output) {}
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: invalid system value semantic 'SV_GroupID' for launch type 'coalescing'
COALESCING void group(uint id : SV_GroupID) {}
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: a node takes only its input, its outputs and system values
THREAD void array(NodeOutput<Item> outputs[2]) {}
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: SV_DispatchGrid should be 32 or 16-bit uint
struct Signed { int3 groups : SV_DispatchGrid; };
THREAD void negative(NodeOutput<Signed> output) {}
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: error: a field with SV_DispatchGrid has already been specified
struct Twice { uint x : SV_DispatchGrid; uint y : SV_DispatchGrid; };
THREAD void twice(NodeOutput<Twice> output) {}
