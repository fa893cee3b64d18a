// DEFINE: %{stage} =
// DEFINE: %{code} =
// DEFINE: %{both} = not hlslc -T lib_6_5 -D'STAGE=%{stage}' -D'CODE=%{code}' -Fo %t %s 2>&1 | FileCheck %s && \
// DEFINE:   not hlslc -T lib_6_5 -D'STAGE=%{stage}' -D'CODE=%{code}' -spirv -fspv-target-env=vulkan1.2 -Fo %t %s 2>&1 \
// DEFINE:   | FileCheck %s

// REDEFINE: %{stage} = "miss"
// REDEFINE: %{code} = InstanceID()
// RUN: %{both}
// REDEFINE: %{code} = ReportHit(1, 0, data)
// RUN: %{both}
// REDEFINE: %{code} = (IgnoreHit(), 1)
// RUN: %{both}
// REDEFINE: %{code} = ddx(data.value)
// RUN: %{both}
// REDEFINE: %{code} = (InterlockedAdd(data.count, 1), 1)
// RUN: %{both}
// REDEFINE: %{stage} = "callable"
// REDEFINE: %{code} = RayTCurrent()
// RUN: %{both}
// REDEFINE: %{code} = (TraceRay(Scene, 0, 0, 0, 0, 0, (RayDesc)0, data), 1)
// RUN: %{both}

// Code that is optimised away does not count.
// RUN: hlslc -T lib_6_5 -D'STAGE="miss"' -D'CODE=false ? InstanceID() : 1' -Fo %t %s

RaytracingAccelerationStructure Scene;
struct Data { float value; uint count; };

[shader(STAGE)] void main(inout Data data) {
  // CHECK: :[[#@LINE+1]]:[[#]]: error:
  data.value = CODE;
}
