// DEFINE: %{flags} =
// DEFINE: %{export} = hlsl-translate --import-hlsl %{flags} %s | hlsl-opt --lower-to=dx | hlsl-translate --export-llvm \
// DEFINE:   | opt -passes=verify -S
// REDEFINE: %{flags} = -T as_6_5 -E local
// RUN: %{export} | FileCheck %s --check-prefix=LOCAL
// REDEFINE: %{flags} = -T as_6_5 -E together
// RUN: %{export} | FileCheck %s --check-prefix=SHARED

struct Payload { uint values[2]; };

// LOCAL-NOT: addrspace(3)
// LOCAL:     %[[PAYLOAD:.*]] = alloca %struct.Payload
// LOCAL:     call void @dx.op.dispatchMesh.struct.Payload{{.*}}(i32 173, i32 1, i32 2, i32 3, ptr %[[PAYLOAD]])
[numthreads(2, 1, 1)]
void local(uint group : SV_GroupID) {
    Payload payload = { group, 1 };
    DispatchMesh(1, 2, 3, payload);
}

// SHARED: @global.common = {{.*}}addrspace(3) global %struct.Payload
// SHARED: call void @dx.op.dispatchMesh{{.*}}, ptr addrspace(3) @global.common)
groupshared Payload common;

[numthreads(2, 1, 1)]
void together(uint i : SV_GroupIndex) {
    common.values[i] = i;
    DispatchMesh(1, 2, 3, common);
}
