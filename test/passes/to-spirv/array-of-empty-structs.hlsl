// RUN: hlslc -T ps_6_0 -spirv -D MEMBERS='float weight; Empty nothing[3]' -Fo %t %s
// RUN: spirv-val --target-env vulkan1.0 %t
// RUN: not hlslc -T ps_6_0 -spirv -D MEMBERS='Empty nothing[3]; float weight' -Fo %t %s 2>&1 | FileCheck %s --check-prefix=BEFORE
// RUN: not hlslc -T ps_6_0 -spirv -D MEMBERS='float weight; Empty nothing[2][3]' -Fo %t %s 2>&1 | FileCheck %s --check-prefix=NESTED
// RUN: not hlslc -T ps_6_0 -spirv -D MEMBERS='float weight' -E listed -Fo %t %s 2>&1 | FileCheck %s --check-prefix=NESTED

// SPIR-V has no stride of 0, so the array lies over whatever follows it.
// BEFORE: .hlsl:[[#]]:[[#]]: error: 'nothing' and 'weight' overlap in their buffer; in Vulkan, each element
// NESTED: .hlsl:[[#]]:[[#]]: error: the elements of an array overlap in this buffer
struct Empty {};
cbuffer Constants { MEMBERS; };

float main() : SV_Target { return weight; }

struct Item { float weight; Empty nothing[3]; };
StructuredBuffer<Item> Items;

float listed() : SV_Target { return Items[1].weight; }
