// RUN: hlslc -T ps_6_0 -Zi -Qembed_debug -Fc - %s | FileCheck %s --check-prefix=DXIL
// RUN: hlslc -T ps_6_0 -spirv -fspv-debug=vulkan -Fo %t %s && spirv-val %t && spirv-dis %t | FileCheck %s --check-prefix=SPIRV

// DXIL-DAG: ![[#SURFACE:]] = !DICompositeType(tag: DW_TAG_structure_type, name: "Surface"
// DXIL-DAG: !DILocalVariable(tag: DW_TAG_auto_variable, name: "surface", {{.*}} type: ![[#SURFACE]])
// DXIL-DAG: !DILocalVariable(tag: DW_TAG_arg_variable, name: "level", arg: 1
// DXIL-DAG: name: "vector<float, 3>", {{.*}} size: 96
// DXIL-DAG: name: "matrix<float, 2, 2>", {{.*}} size: 128
// DXIL-DAG: name: "_21", {{.*}} size: 32, align: 32, offset: 64
// DXIL-DAG: name: "lit", {{.*}} size: 32, align: 32, offset: 224
// DXIL-DAG: name: "weights", {{.*}} size: 96, align: 32, offset: 256
// DXIL-DAG: undef, !"Tint", i32 0
// DXIL-DAG: !DISubrange(count: 3)
// DXIL-DAG: !DIBasicType(name: "bool", size: 32, align: 32, encoding: DW_ATE_boolean)
// DXIL-DAG: !DIBasicType(name: "min16float", size: 16

// SPIRV-DAG: %[[#NAME:]] = OpString "Surface"
// SPIRV-DAG: %[[#TINT:]] = OpString "Tint"
// SPIRV-DAG: %[[#ROW:]] = {{.*}} DebugTypeVector %[[#]] %uint_2
// SPIRV-DAG: DebugTypeMatrix %[[#ROW]] %uint_2
// SPIRV-DAG: DebugTypeArray %[[#]] %uint_3
// SPIRV-DAG: DebugTypeComposite %[[#NAME]] %uint_1
// SPIRV-DAG: DebugGlobalVariable %[[#TINT]] {{.*}} %Tint

struct Surface {
  float3 normal;
  float2x2 basis;
  bool lit;
  float weights[3];
};

Texture1D<float> Tint;

float main(min16float level : LEVEL) : SV_Target {
  Surface surface = (Surface)Tint[0];
  surface.lit = level > 0;
  return surface.lit * surface.basis._21;
}
