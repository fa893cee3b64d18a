// DEFINE: %{flags} =
// DEFINE: %{export} = hlsl-translate --import-hlsl %{flags} %s | hlsl-opt --lower-to=dx | hlsl-translate --export-llvm \
// DEFINE:   | opt -passes=verify -S
// REDEFINE: %{flags} = -T cs_6_5
// RUN: %{export} | FileCheck %s --check-prefixes=CHECK,OLD
// REDEFINE: %{flags} = -T cs_6_6
// RUN: %{export} | FileCheck %s --check-prefixes=CHECK,NEW
// REDEFINE: %{flags} = -T cs_6_6 -E heap
// RUN: %{export} | FileCheck %s --check-prefix=HEAP

// A handle names its register, not its place in the array. From shader model 6.6 it also says what it is.

RWByteAddressBuffer Out[4] : register(u2, space3);

// CHECK:    %[[REGISTER:.*]] = add i32 %{{.*}}, 2
// OLD-NEXT: @dx.op.createHandle(i32 57, i8 1, i32 0, i32 %[[REGISTER]], i1 true)
// NEW-NEXT: @dx.op.createHandleFromBinding({{.*}} { i32 2, i32 5, i32 3, i8 1 }, i32 %[[REGISTER]], i1 true)
// NEW-NEXT: @dx.op.annotateHandle({{.*}} { i32 4107, i32 0 })
// CHECK:    !{i32 0, ptr @Out, !"", i32 3, i32 2, i32 4, i32 11, i1 false, i1 false, i1 false, null}
[numthreads(4, 2, 1)]
void main(uint i : SV_GroupIndex) { Out[NonUniformResourceIndex(i)].Store(0, 1); }

// HEAP:      @dx.op.createHandleFromHeap(i32 218, i32 5, i1 false, i1 false)
// HEAP-NEXT: @dx.op.annotateHandle(
[numthreads(1, 1, 1)]
void heap() {
    RWByteAddressBuffer buffer = ResourceDescriptorHeap[5];
    buffer.Store(0, 1);
}
