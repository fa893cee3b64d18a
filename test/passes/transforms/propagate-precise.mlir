// RUN: hlsl-opt --hlsl-propagate-precise %s | FileCheck %s --implicit-check-not=hlsl.precise

// CHECK-LABEL: @through_branches
// CHECK-NEXT:  hlsl.lt %arg0, %arg1 :
// CHECK:         hlsl.mul %arg0, %arg1 :
// CHECK-NEXT:    hlsl.div %arg0, %arg1 fast
// CHECK:       hlsl.add %{{.*}}#0, %{{.*}}#1 fast
hlsl.func @through_branches(%x: f32, %y: f32) -> f32 {
  %c = hlsl.lt %x, %y fast : f32, f32 -> i1
  %r:2 = hlsl.if %c -> (f32, f32) {
    %product = hlsl.mul %x, %y fast : f32
    %quotient = hlsl.div %x, %y fast : f32
    hlsl.yield %product, %quotient : f32, f32
  } else {
    hlsl.yield %x, %y : f32, f32
  }
  %marked = hlsl.precise %r#0 : f32
  %sum = hlsl.add %marked, %r#1 fast : f32
  hlsl.return %sum : f32
}

// CHECK-LABEL: @through_memory
// CHECK:       hlsl.mul %arg0, %arg0 :
hlsl.global @shared space(groupshared) : f32
hlsl.func @through_memory(%x: f32) -> f32 {
  %square = hlsl.mul %x, %x fast : f32
  %to = hlsl.address_of @shared : !hlsl.ptr<f32, groupshared>
  hlsl.store %to, %square : !hlsl.ptr<f32, groupshared>, f32
  %from = hlsl.address_of @shared : !hlsl.ptr<f32, groupshared>
  %value = hlsl.load %from : !hlsl.ptr<f32, groupshared> -> f32
  %marked = hlsl.precise %value : f32
  hlsl.return %marked : f32
}
