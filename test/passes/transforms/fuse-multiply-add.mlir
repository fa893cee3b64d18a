// RUN: hlsl-opt --hlsl-fuse-multiply-add %s | FileCheck %s

// A product is fused even if something else uses it, but only if both it and the sum are fast.

// CHECK:      %[[SHARED:.*]] = hlsl.mul %arg0, %arg1 fast
// CHECK-NEXT: %[[FUSED:.*]] = hlsl.mad %arg0, %arg1, %arg2 fast
// CHECK-NEXT: %[[STRICT:.*]] = hlsl.add %[[SHARED]], %[[FUSED]] :
// CHECK-NEXT: hlsl.mad %[[STRICT]], %arg0, %arg1 fast
// CHECK-NEXT: hlsl.return
hlsl.func @sums(%x: f32, %y: f32, %z: f32) -> f32 {
  %shared = hlsl.mul %x, %y fast : f32
  %fused = hlsl.add %z, %shared fast : f32
  %strict = hlsl.add %shared, %fused : f32
  %product = hlsl.mul %strict, %x fast : f32
  %r = hlsl.add %product, %y fast : f32
  hlsl.return %r : f32
}
