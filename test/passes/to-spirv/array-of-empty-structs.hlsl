// RUN: not hlslc -T ps_6_0 -spirv -Fo %t %s 2>&1 | FileCheck %s
// RUN: hlslc -T ps_6_0 -Fo %t %s

// SPIR-V has no stride of 0, and with any other the array would lie over the member after it.
struct Empty {};
struct Item {
  Empty nothing[2][3];
  float weight;
};
// CHECK: :[[#@LINE+1]]:[[#]]: error: 'nothing' is an array of empty structs
StructuredBuffer<Item> Items;

float main() : SV_Target { return Items[0].weight; }
