// RUN: hlslc -T lib_6_8 -DCODE= -Fo %t %s

// RUN: not hlslc -T lib_6_8 -D'CODE=Records r = a.GetThreadNodeOutputRecords(1); if (Data[0]) r.OutputComplete(); r.Get().value = 1' \
// RUN:   -Fo %t %s 2>&1 | FileCheck %s --check-prefix=AFTER
// AFTER: code-is-checked.hlsl:[[#]]:[[#]]: error: invalid use of completed record handle

// RUN: not hlslc -T lib_6_8 -D'CODE=Records r = a.GetThreadNodeOutputRecords(1); while (Data[0]) r.OutputComplete()' \
// RUN:   -Fo %t %s 2>&1 | FileCheck %s --check-prefix=AGAIN
// AGAIN: code-is-checked.hlsl:[[#]]:[[#]]: error: invalid use of completed record handle

// RUN: not hlslc -T lib_6_8 -D'CODE=Records r; r.Get().value = 1' \
// RUN:   -Fo %t %s 2>&1 | FileCheck %s --check-prefix=UNSET
// UNSET: code-is-checked.hlsl:[[#]]:[[#]]: error: this node object is used before it is given a value

// RUN: not hlslc -T lib_6_8 -D'CODE=if (Data[0]) a = b; Data[1] = a.IsValid()' \
// RUN:   -Fo %t %s 2>&1 | FileCheck %s --check-prefix=CHOSEN
// CHOSEN: code-is-checked.hlsl:[[#]]:[[#]]: error: which node object this is must be known when compiling

// RUN: not hlslc -T lib_6_8 -D'CODE=input.Get().clear()' \
// RUN:   -Fo %t %s 2>&1 | FileCheck %s --check-prefix=WRITTEN
// WRITTEN: code-is-checked.hlsl:[[#]]:[[#]]: error: cannot write to the record of a 'ThreadNodeInputRecord'

// RUN: not hlslc -T lib_6_8 -D'CODE=Barrier(UAV_MEMORY, GROUP_SYNC)' \
// RUN:   -Fo %t %s 2>&1 | FileCheck %s --check-prefix=SYNC
// SYNC: code-is-checked.hlsl:[[#]]:[[#]]: error: {{.*}}group

// RUN: not hlslc -T lib_6_8 -D'CODE=AllMemoryBarrier()' \
// RUN:   -Fo %t %s 2>&1 | FileCheck %s --check-prefix=FENCE
// FENCE: code-is-checked.hlsl:[[#]]:[[#]]: error: {{.*}}group

// RUN: not hlslc -T lib_6_8 -D'CODE=Barrier(Data, Data[0])' \
// RUN:   -Fo %t %s 2>&1 | FileCheck %s --check-prefix=FLAGS
// FLAGS: code-is-checked.hlsl:[[#]]:[[#]]: error: the flags of 'Barrier' must be constant

// RUN: not hlslc -T lib_6_8 -D'CODE=Data[0] = ddx(Data[1])' \
// RUN:   -Fo %t %s 2>&1 | FileCheck %s --check-prefix=DERIVATIVE
// DERIVATIVE: code-is-checked.hlsl:[[#]]:[[#]]: error: {{.*}}thread

// RUN: not hlslc -T lib_6_8 -D'CODE=Shared[Data[0]] = 1; Data[1] = Shared[Data[2]]' \
// RUN:   -Fo %t %s 2>&1 | FileCheck %s --check-prefix=SHARED
// SHARED: code-is-checked.hlsl:[[#]]:[[#]]: error: a thread node has no groupshared memory

// RUN: not hlslc -T lib_6_7 -DCODE= -Fo %t %s 2>&1 | FileCheck %s --check-prefix=MODEL
// MODEL: error: node shaders need shader model 6.8 or greater
// RUN: not hlslc -T lib_6_8 -spirv -DCODE= -Fo %t %s 2>&1 | FileCheck %s --check-prefix=VULKAN
// VULKAN: error: work graphs have no form in SPIR-V

struct Item { float value; void clear() { value = 0; } };
typedef ThreadNodeOutputRecords<Item> Records;
RWBuffer<float> Data;
groupshared float Shared[4];

[Shader("node")] [NodeLaunch("thread")]
void main(ThreadNodeInputRecord<Item> input, NodeOutput<Item> a, NodeOutput<Item> b) { CODE; }
