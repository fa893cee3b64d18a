// In the STAT part an array of structured buffers keeps its dimensions, which reflection shows in its name. DXC's
// disassembler refuses an array of constant buffers that has more than one.

// RUN: hlslc -T ps_6_0 -Fre %t %s && hlslc -dumpbin -Fc - %t | FileCheck %s
// CHECK: [2 x [3 x %{{.*}}]]* undef, !"Lists"
// CHECK: [6 x %Blocks]* undef, !"Blocks"

struct Item { float weight; };
StructuredBuffer<Item> Lists[2][3];
ConstantBuffer<Item> Blocks[2][3];

float main() : SV_Target { return Lists[1][2][0].weight + Blocks[1][2].weight; }
