// RUN: hlsl-run %s -Fo %t | FileCheck %s
// RUN: spirv-val --target-env vulkan1.2 %t
// RUN: hlsl-run -Od %s -Fo %t | FileCheck %s
// RUN: spirv-val --target-env vulkan1.2 %t
// RUN: %round-trip -T cs_6_0 -spirv -fspv-target-env=vulkan1.2 %s

// Inline instructions take values, literals and references, and what they write through a reference is seen.

// hlsl-run: dispatch 3
// hlsl-run: Out = 0*8
// hlsl-run: Counts = 10 20
// CHECK: Out = 3 2 25 7 9 4 3 6
// CHECK: Counts = 10 35
RWStructuredBuffer<uint> Out;
struct Pair { uint first, second; };
RWStructuredBuffer<Pair> Counts;
groupshared uint Shared;

using namespace vk;
template <typename T> using Pointer = SpirvOpaqueType<32, Literal<integral_constant<uint, 7> >, T>;
typedef SpirvType<21, 4, 4, Literal<integral_constant<uint, 32> >, Literal<integral_constant<bool, false> > > Word;

template <typename T> struct Size { static const uint value = 0; };
template <uint size, typename A, typename B> struct Size<SpirvType<21, size, 4, A, B> > {
  static const uint value = size;
};

[[vk::ext_builtin_input(24)]] static const uint3 GroupCount;

[[vk::ext_instruction(35, "GLSL.std.450")]] float fraction(float x, out float whole);
[[vk::ext_instruction(81)]] uint component(uint4 composite, [[vk::ext_literal]] uint index = 3);
[[vk::ext_instruction(234)]] uint atomicAdd([[vk::ext_reference]] uint target, uint scope, uint semantics, uint value);
template <typename T> [[vk::ext_instruction(83)]] Pointer<T> addressOf([[vk::ext_reference]] T variable);
template <typename T> [[vk::ext_instruction(62)]] void store(Pointer<T> pointer, T value);
template <typename To, typename From> [[vk::ext_instruction(83)]] To copy(From value);

void count([[vk::ext_reference]] inout uint target) { atomicAdd(target, DeviceScope, 0, 5); }

[numthreads(1, 1, 1)]
void main() {
  Out[0] = GroupCount.x;
  float whole;
  Out[2] = 100 * fraction(2.25, whole);
  Out[1] = whole;
  Out[3] = component(uint4(4, 5, 6, 7));

  uint variable = 1;
  Pointer<uint> pointer = addressOf(variable);
  variable = 2;
  store(pointer, 9u);
  Out[4] = variable;

  Out[5] = Size<Word>::value;
  Out[6] = copy<uint>(copy<Word>(GroupCount.x));
  Shared = 1;
  count(Shared);
  Out[7] = Shared;
  count(Counts[0].second);
}
