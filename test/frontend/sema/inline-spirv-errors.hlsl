// RUN: not hlslc -T cs_6_0 -spirv %s 2>&1 | FileCheck %s

// CHECK: :[[@LINE+1]]:{{.*}} error: vk::ext_builtin_input cannot be used together with vk::ext_builtin_output
[[vk::ext_builtin_input(24), vk::ext_builtin_output(24)]] static const uint3 both;
// CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} can only be applied to a static variable
[[vk::ext_builtin_output(1)]] float size;
// CHECK: :[[@LINE+1]]:{{.*}} error: vk::ext_builtin_input can only be applied to a const-qualified variable
[[vk::ext_builtin_input(24)]] static uint3 writable;
// CHECK: :[[@LINE+1]]:{{.*}} error: the template argument to vk::Literal must be a vk::integral_constant
typedef vk::SpirvOpaqueType<21, vk::Literal<int> > NoLiteral;
// CHECK: :[[@LINE+1]]:{{.*}} error: the alignment of a type must be a power of two
typedef vk::SpirvType<20, 4, 3> Crooked;
// CHECK: :[[@LINE+1]]:{{.*}} error: the opcode 65536 does not fit in 16 bits
[[vk::ext_instruction(65536)]] void wide();

[[vk::ext_instruction(61)]] float2 load([[vk::ext_reference]] float2 pointer, [[vk::ext_literal]] int flags);

[numthreads(1, 1, 1)]
void main(uint i : SV_GroupIndex) {
  float4 value = i;
  // CHECK: :[[@LINE+1]]:{{.*}} error: argument for a parameter with vk::ext_reference attribute must be a reference
  load(value.xy, 0);
  float2 pair = i;
  // CHECK: :[[@LINE+1]]:{{.*}} error: vk::ext_literal may only be applied to parameters that can be evaluated
  load(pair, i);
  // CHECK: :[[@LINE+1]]:{{.*}} error: argument should be constant integer
  vk::ext_execution_mode(4460, i);
}
