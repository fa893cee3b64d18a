// RUN: hlsl-translate --import-hlsl -T lib_6_3 %s | hlsl-opt --lower-to=dx | hlsl-translate --export-llvm \
// RUN:   | FileCheck %s --check-prefix=DXIL
// RUN: hlslc -T lib_6_3 -spirv -fspv-extension=SPV_NV_ray_tracing %s -Fo %t && spirv-val %t
// RUN: spirv-dis %t | FileCheck %s --check-prefix=NV

struct Light { bool is_shadowed; };
struct Depth { float value; };

// NVIDIA's instructions find a payload by its location, so entry points share one variable for each type.
// NV: OpDecorate %CallableDataKHR_Light Location 0
// NV-NEXT: OpDecorate %CallableDataKHR_Depth Location 1
// NV-NOT: Location
// NV: OpExecuteCallableNV %uint_5 %uint_0
// NV: OpExecuteCallableNV %uint_6 %uint_1
// NV: OpExecuteCallableNV %uint_7 %uint_0

// A `bool` that is only handed on keeps its bits.
// DXIL-LABEL: define {{.*}}forward@@
// DXIL: %[[IN:.*]] = load i32
// DXIL: store i32 %[[IN]],
// DXIL: @dx.op.callShader.struct.Light(i32 159, i32 5,
// DXIL: %[[OUT:.*]] = load i32
// DXIL: store i32 %[[OUT]],
[shader("callable")] void forward(inout Light light) { CallShader(5, light); }

[shader("miss")] void both(inout Depth depth) {
  CallShader(6, depth);
  Light light = {true};
  CallShader(7, light);
}

// DXIL-LABEL: define {{.*}}announce@@
// DXIL: @dx.op.reportHit.struct.Nothing(i32 158,
struct Nothing {};
[shader("intersection")] void announce() {
  Nothing nothing;
  ReportHit(1, 0, nothing);
}

// Blocks that share a name keep it.
// DXIL-COUNT-2: !"Constants"
cbuffer Constants : register(b0) { float near; };
cbuffer Constants : register(b1) { float far; };
[shader("miss")] void middle(inout Depth depth) { depth.value = near + far; }
