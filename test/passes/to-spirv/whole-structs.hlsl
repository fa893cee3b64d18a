// A struct that is copied takes one load and one store, unless something comes between its members.

// RUN: hlslc -T cs_6_0 -spirv %s -Fo %t && spirv-val %t
// RUN: spirv-dis %t | FileCheck %s --implicit-check-not OpLoad --implicit-check-not OpStore
// RUN: hlsl-run -T cs_6_0 %s | FileCheck %s --check-prefix VALUES

struct Pair { uint first, second; };
RWStructuredBuffer<Pair> Pairs; // hlsl-run: Pairs = 1 2 3 4 5 6

// VALUES: Pairs = 1 2 1 2 9 9
[numthreads(1, 1, 1)] void main() {
  // CHECK: OpLoad %Pair
  // CHECK: OpCompositeConstruct %Pair
  // CHECK: OpStore
  Pairs[1] = Pairs[0];
  // CHECK: OpStore
  // CHECK: OpLoad %uint
  // CHECK: OpStore
  Pairs[2].first = 9;
  Pairs[2].second = Pairs[2].first;
}
