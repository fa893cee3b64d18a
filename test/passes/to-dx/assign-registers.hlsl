// DEFINE: %{flags} =
// DEFINE: %{lower} = hlsl-translate --import-hlsl -T cs_6_0 %{flags} %s | hlsl-opt --lower-to=dx
// RUN: %{lower} | FileCheck %s --implicit-check-not=Unused
// REDEFINE: %{flags} = -auto-binding-space 7
// RUN: %{lower} | FileCheck %s --check-prefix=SPACE
// REDEFINE: %{flags} = -flegacy-resource-reservation
// RUN: %{lower} | FileCheck %s --check-prefix=RESERVE
// RUN: not hlslc -T cs_6_0 -E overlap %s -Fo %t 2>&1 | FileCheck %s --check-prefix=OVERLAP

// Written registers come first, and the rest take the lowest gap that fits. Unused resources take none.

// CHECK: @"$Globals" {{.*}} register(0) declared_type
tbuffer Table { uint entry; };
Buffer<uint> Unused : register(t0);
// CHECK: @Pair {{.*}} register(2) count(2)
// SPACE: @Pair {{.*}} register(0) space(7)
Buffer<uint> Pair[2];
// CHECK: @Fixed {{.*}} register(1){{$}}
// SPACE: @Fixed {{.*}} register(1){{$}}
Buffer<uint> Fixed : register(t1);
// CHECK:   @Gap {{.*}} register(0){{$}}
// RESERVE: @Gap {{.*}} register(4){{$}}
Buffer<uint> Gap;
// CHECK: @Elsewhere {{.*}} register(0) space(1)
Buffer<uint> Elsewhere : register(space1);
// CHECK: @Unbounded {{.*}} register(4) unbounded
RWBuffer<uint> Unbounded[];
RWBuffer<uint> Out : register(u3);
// CHECK: @Named {{.*}} register(1) declared_type
// CHECK: @Table {{.*}} register(4) declared_type
cbuffer Named { uint named; };
uint loose;
// OVERLAP: :[[#@LINE+1]]:14: error: 'Clash' overlaps 'Fixed' at register t1, space 0
Buffer<uint> Clash : register(t1);

[numthreads(1, 1, 1)]
void main() {
    Out[0] = entry + Pair[1][0] + Fixed[0] + Gap[0] + Elsewhere[0] + Unbounded[9][0] + named + loose;
}

[numthreads(1, 1, 1)]
void overlap() {
    Out[0] = Fixed[0] + Clash[0];
}
