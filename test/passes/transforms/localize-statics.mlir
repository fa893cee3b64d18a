// RUN: hlsl-opt --hlsl-localize-statics %s | FileCheck %s

// CHECK-NOT:   @counter
// CHECK:       hlsl.global @shared
// CHECK-DAG:   %[[SEVEN:.*]] = hlsl.constant 7 : ui32
// CHECK-DAG:   %[[ZEROS:.*]] = hlsl.constant [0, 0] : vector<2xui32>
// CHECK:       %[[COUNTER:.*]] = hlsl.variable
// CHECK-NEXT:  hlsl.store %[[COUNTER]], %[[SEVEN]]
// CHECK-NEXT:  %[[PAIR:.*]] = hlsl.variable
// CHECK-NEXT:  hlsl.store %[[PAIR]], %[[ZEROS]]
// CHECK-NEXT:  hlsl.load %[[COUNTER]]
// CHECK-NEXT:  hlsl.element %[[PAIR]], {{.*}} -> !hlsl.ptr<ui32>
hlsl.global @counter space(private) initial(7) : ui32
hlsl.global @pair space(private) : vector<2xui32>
hlsl.global @shared space(groupshared) : ui32
hlsl.func @main() -> ui32 {
  %counter = hlsl.address_of @counter : !hlsl.ptr<ui32, private>
  %index = hlsl.load %counter : !hlsl.ptr<ui32, private> -> ui32
  %pair = hlsl.address_of @pair : !hlsl.ptr<vector<2xui32>, private>
  %element = hlsl.element %pair, %index : !hlsl.ptr<vector<2xui32>, private>, ui32 -> !hlsl.ptr<ui32, private>
  %value = hlsl.load %element : !hlsl.ptr<ui32, private> -> ui32
  hlsl.return %value : ui32
}
