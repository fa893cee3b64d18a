// RUN: hlsl-translate --import-hlsl -T lib_6_3 %s | hlsl-opt --lower-to=dx | hlsl-translate --export-llvm \
// RUN:   | FileCheck %s --check-prefix=DXIL --implicit-check-not=alloca
// RUN: hlslc -T lib_6_3 -spirv -fspv-target-env=vulkan1.2 %s -Fo %t && spirv-val --target-env vulkan1.2 %t
// RUN: spirv-dis %t | FileCheck %s --check-prefix=SPIRV --implicit-check-not='OpLoad %Payload'

struct Payload { float distances[64]; float2x3 by_columns; row_major float2x3 by_rows; float2x1 narrow; };

// DXIL: %[[KIND:.*]] = call i32 @dx.op.hitKind
// DXIL: getelementptr %struct.Payload, ptr %0, i32 0, i32 0, i32 %[[KIND]]
// DXIL-NEXT: store float 1.0
// SPIRV: %[[KIND:.*]] = OpLoad %uint %HitKind
// SPIRV: OpAccessChain %_ptr_IncomingRayPayload{{.*}}_float %payload %uint_0 %[[KIND]]
// SPIRV-NEXT: OpStore %{{.*}} %float_1
[shader("anyhit")] void record(inout Payload payload, BuiltInTriangleIntersectionAttributes) {
  payload.distances[HitKind()] = 1;

  // A matrix always has the shape of its rows. Filled by columns, this is its fifth scalar.
  // DXIL: getelementptr %struct.Payload, ptr %0, i32 0, i32 1, i32 0, i32 1, i32 1
  // DXIL-NEXT: store float 2.0
  // DXIL: getelementptr %struct.Payload, ptr %0, i32 0, i32 2, i32 0, i32 0, i32 2
  // DXIL-NEXT: store float 3.0
  // DXIL: getelementptr %struct.Payload, ptr %0, i32 0, i32 3, i32 0, i32 1, i32 0
  // DXIL-NEXT: store float 4.0
  payload.by_columns[0][2] = 2;
  payload.by_rows[0][2] = 3;
  payload.narrow[1] = 4;
}
