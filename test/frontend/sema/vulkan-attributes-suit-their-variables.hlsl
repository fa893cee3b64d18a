// RUN: not hlslc -T cs_6_6 -spirv -Fo %t %s 2>&1 | FileCheck %s --implicit-check-not=error:

// Each `vk::` attribute applies to one sort of variable.

// CHECK: :[[#@LINE+1]]:[[#]]: error: 'push_constant' attribute only applies to global variables of struct type{{$}}
[[vk::push_constant]] float4 loose;
// CHECK: :[[#@LINE+1]]:[[#]]: error: a specialization constant must be a scalar{{$}}
[[vk::constant_id(0)]] const float2 pair = 1;
// CHECK: :[[#@LINE+1]]:[[#]]: error: missing default value for specialization constant{{$}}
[[vk::constant_id(1)]] const int unset;
// CHECK: :[[#@LINE+1]]:[[#]]: error: 'vk::binding' only applies to resources; this variable goes into a buffer{{$}}
[[vk::binding(0)]] float4 uniform_;
// CHECK: :[[#@LINE+1]]:[[#]]: error: 'binding' attribute takes 1 to 2 arguments{{$}}
[[vk::binding]] Texture2D unbound;
// CHECK: :[[#@LINE+1]]:[[#]]: error: the image format 'rgba32f' and the sampled type 'int' are not compatible{{$}}
[[vk::image_format("rgba32f")]] RWTexture2D<int4> image;

[numthreads(1, 1, 1)]
void main() {}
