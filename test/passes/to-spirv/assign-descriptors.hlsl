// DEFINE: %{flags} =
// DEFINE: %{assign} = hlsl-translate --import-hlsl -spirv -T cs_6_6 %{flags} %s | hlsl-opt --lower-to=resource \
// DEFINE:   | hlsl-opt --hlsl-expand-intrinsics --hlsl-dce --spirv-assign-descriptors
// RUN: %{assign} | FileCheck %s
// REDEFINE: %{flags} = -fvk-t-shift 10 0 -fvk-t-shift 20 1 -fvk-u-shift 30 0 -fvk-auto-shift-bindings
// RUN: %{assign} | FileCheck %s --check-prefix=SHIFT
// REDEFINE: %{flags} = -fvk-bind-globals 7 3 -fvk-bind-resource-heap 0 2 -fspv-flatten-resource-arrays
// RUN: %{assign} | FileCheck %s --check-prefix=BIND
// RUN: not hlslc -spirv -T cs_6_6 -fvk-bind-register t0 0 5 5 %s -Fo %t 2>&1 | FileCheck %s --check-prefix=MAPPED

// Explicit bindings come first. Unused resources take bindings too. An append buffer's counter follows it, and those
// of other buffers come after all resources, before the heaps.

// CHECK: @Unused binding(1) set(0)
// SHIFT: @Unused binding(11) set(0)
// MAPPED: assign-descriptors.hlsl:[[#@LINE+1]]:11: error: with -fvk-bind-register, 'Unused' needs a register
Texture2D Unused[3];
// CHECK: @Registered register(0) binding(0) set(0)
// SHIFT: @Registered register(0) binding(10) set(0)
Buffer<uint> Registered : register(t0);
// CHECK: @Spaced register(1) space(1) binding(1) set(1)
// SHIFT: @Spaced register(1) space(1) binding(21) set(1)
Buffer<uint> Spaced : register(t1, space1);
// CHECK: @Explicit register(9) space(4) binding(2) set(0)
[[vk::binding(2)]] Buffer<uint> Explicit : register(t9, space4);
// CHECK: @Counted binding(3) set(0) counter_binding(7)
// SHIFT: @Counted binding(30) set(0) counter_binding(3)
// BIND:  @Counted binding(1) set(0)
RWStructuredBuffer<uint> Counted;
// CHECK: @Queue binding(4) set(0) counter_binding(5)
AppendStructuredBuffer<uint> Queue;
// CHECK: Globals{{"?}} binding(6) set(0)
// BIND:  Globals{{"?}} binding(7) set(3)
uint index;

// CHECK: @ResourceDescriptorHeap binding(8) set(0) : !hlsl.array<{{.*}}byte_address_buffer
// BIND:  @ResourceDescriptorHeap binding(0) set(2)
// CHECK: resource.handle @ResourceDescriptorHeap index %{{.*}} non_uniform
[numthreads(1, 1, 1)]
void main() {
  ByteAddressBuffer bytes = ResourceDescriptorHeap[NonUniformResourceIndex(index)];
  Queue.Append(Counted.IncrementCounter() + bytes.Load(0));
}
