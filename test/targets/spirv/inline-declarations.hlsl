// RUN: hlslc -T ps_6_0 -spirv -fspv-target-env=vulkan1.2 %s -Fo %t
// RUN: spirv-val --target-env vulkan1.2 %t
// RUN: spirv-dis %t | FileCheck %s --implicit-check-not=SPV_unused --implicit-check-not=SamplePosition
// RUN: %round-trip -T ps_6_0 -spirv -fspv-target-env=vulkan1.2 %s

// Capabilities, extensions, modes, decorations and types reach their sections, but only from what is used.

// CHECK-DAG: OpCapability Int8
// CHECK-DAG: OpCapability UniformAndStorageBuffer8BitAccess
// CHECK-DAG: OpCapability StencilExportEXT
// CHECK-DAG: OpCapability DenormFlushToZero
// CHECK-DAG: OpExtension "SPV_EXT_shader_stencil_export"
// CHECK-DAG: OpExecutionMode %main EarlyFragmentTests
// CHECK-DAG: OpExecutionMode %main DenormFlushToZero 32
// CHECK-DAG: OpDecorate %Sample BuiltIn SampleId
// CHECK-DAG: OpDecorate %Sample Flat
// CHECK-DAG: OpDecorate %Stencil BuiltIn FragStencilRefEXT
// CHECK-DAG: OpDecorate %in_var_A Location 7
// CHECK-DAG: OpDecorateString %in_var_A UserSemantic "named"
// CHECK-DAG: OpDecorate %in_var_B BuiltIn PointCoord
// CHECK-DAG: OpDecorate %out_var_SV_Target Location 2
// CHECK-DAG: OpDecorate %Image NonReadable
// CHECK-DAG: OpMemberDecorate %type_Bytes 1 Offset 1
// CHECK-DAG: OpMemberDecorate %type_Bytes 2 Offset 32
// CHECK-DAG: OpTypeInt 8 0
// CHECK-DAG: OpTypeVector %uchar 2
// CHECK-DAG: %Kept = OpVariable %_ptr_Private_float Private

typedef vk::SpirvType<21, 1, 1, vk::Literal<vk::integral_constant<uint, 8> >, vk::Literal<vk::integral_constant<uint, 0> > > Byte;
cbuffer Bytes { Byte low, high; [[vk::ext_decorate(35, 32)]] uint far; };
[[vk::ext_decorate(25)]] RWTexture2D<float> Image;

[[vk::ext_builtin_input(18)]] static const int Sample;
[[vk::ext_builtin_input(19), vk::ext_extension("SPV_unused")]] static const float2 Position;
[[vk::ext_builtin_output(5014), vk::ext_extension("SPV_EXT_shader_stencil_export")]] static int Stencil;
[[vk::ext_storage_class(6)]] static float Kept = 2;

[[vk::ext_instruction(113), vk::ext_capability(39), vk::ext_capability(4449)]] uint widen(Byte value);
[[vk::ext_type_def(0, 21)]] void defineInteger([[vk::ext_literal]] int bits, [[vk::ext_literal]] bool isSigned);
[[vk::ext_type_def(1, 23)]] void defineVector([[vk::ext_reference]] vk::ext_type<0> element, [[vk::ext_literal]] int length);
[[vk::ext_instruction(80)]] vk::ext_result_id<vk::ext_type<1> > pair(Byte x, Byte y);
[[vk::ext_extension("SPV_unused")]] void unused() {}

template <uint width> void flush() { vk::ext_execution_mode(4460, width); }

[[vk::spvexecutionmode(9), vk::ext_decorate(30, 2)]]
float main([[vk::ext_decorate(30, 7), vk::ext_decorate_string(5635, "named")]] float a : A,
           [[vk::ext_decorate(11, 16)]] float2 b : B) : SV_Target {
  flush<32>();
  flush<32>();
  vk::ext_type<0> element;
  defineInteger(8, false);
  defineVector(element, 2);
  pair(low, high);
  Stencil = Sample;
  Image[uint2(b)] = a;
  return widen(high) + far + Kept;
}
