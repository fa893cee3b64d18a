// RUN: hlslc -T cs_6_0 %s -Fo %t && obj2yaml %t | FileCheck %s
// RUN: hlsl-translate --import-hlsl -T cs_6_0 %s | hlsl-opt --lower-to=dx | hlsl-translate --export-dxil -o %t.staged
// RUN: cmp %t %t.staged

// LLVM's own reader takes the container apart.

// CHECK:      Name: SFI0
// CHECK:      Doubles: false
// CHECK:      WaveOps: true
// CHECK:      Name: ISG1
// CHECK:      Name: OSG1
// CHECK:      Name: PSV0
// CHECK:      NumThreadsX: 4
// CHECK-NEXT: NumThreadsY: 2
// CHECK:      EntryName: main
// CHECK:      Resources:
// CHECK-NEXT: Type: UAVRaw
// CHECK-NEXT: Space: 2
// CHECK-NEXT: LowerBound: 3
// CHECK:      Name: HASH
// CHECK:      Name: DXIL
// CHECK:      DXIL: [ 0x42, 0x43, 0xC0, 0xDE,
RWBuffer<double> Unused;
RWByteAddressBuffer Out : register(u3, space2);

[numthreads(4, 2, 1)]
void main(uint i : SV_GroupIndex) { Out.Store(0, WaveActiveSum(i)); }
