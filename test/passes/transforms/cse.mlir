// RUN: hlsl-opt --hlsl-cse %s | FileCheck %s

// CHECK-LABEL: @scoped
// CHECK-NEXT:  %[[SUM:.*]] = hlsl.add %arg1, %arg2
// CHECK-NEXT:  hlsl.if
// CHECK-NEXT:    hlsl.sub %[[SUM]], %arg1
// CHECK:       hlsl.sub %[[SUM]], %arg1
// CHECK-NEXT:  hlsl.sub %arg1, %[[SUM]] :
// CHECK-NEXT:  hlsl.sub %arg1, %[[SUM]] fast
hlsl.func @scoped(%c: i1, %x: f32, %y: f32) {
  %sum = hlsl.add %x, %y : f32
  hlsl.if %c {
    %commuted = hlsl.add %y, %x : f32
    %inside = hlsl.sub %commuted, %x : f32
  }
  %outside = hlsl.sub %sum, %x : f32
  %reversed = hlsl.sub %x, %sum : f32
  %fast = hlsl.sub %x, %sum fast : f32
  hlsl.return
}

// CHECK-LABEL: @reads
// CHECK-NEXT:  resource.load %arg0
// CHECK-NEXT:  resource.load %arg1
// CHECK-NEXT:  resource.store
// CHECK-NEXT:  resource.load %arg1
// CHECK-NEXT:  hlsl.loop
// CHECK-NEXT:    resource.load %arg1
!In = !resource.structured_buffer<f32>
!Out = !resource.structured_buffer<f32, write>
hlsl.func @reads(%in: !In, %out: !Out, %i: ui32) {
  %a = resource.load %in[%i] : !In, ui32 -> f32
  %b = resource.load %out[%i] : !Out, ui32 -> f32
  %c = resource.load %out[%i] : !Out, ui32 -> f32
  resource.store %out, %a[%i] : !Out, f32, ui32
  %d = resource.load %in[%i] : !In, ui32 -> f32
  %e = resource.load %out[%i] : !Out, ui32 -> f32
  hlsl.loop %body {
    %f = resource.load %out[%i] : !Out, ui32 -> f32
  } continuing %step {
  }
  hlsl.return
}

// CHECK-LABEL: @convergent
// CHECK-NEXT:  hlsl.wave_active_sum
// CHECK-NEXT:  hlsl.if
// CHECK-NEXT:    hlsl.wave_active_sum
// CHECK:       hlsl.wave_active_sum
hlsl.func @convergent(%c: i1, %x: f32) {
  %all = hlsl.wave_active_sum %x : f32
  %again = hlsl.wave_active_sum %x : f32
  hlsl.if %c {
    %some = hlsl.wave_active_sum %x : f32
    hlsl.return
  }
  %others = hlsl.wave_active_sum %x : f32
  hlsl.return
}

// A barrier changes what is shared, and nothing that is local.

// CHECK-LABEL: @stored
// CHECK:       hlsl.group_memory_barrier_with_group_sync
// CHECK-NEXT:  %[[SHARED:.*]] = hlsl.load
// CHECK-NEXT:  hlsl.sub %[[SHARED]], %arg0
hlsl.global @shared space(groupshared) : f32
hlsl.func @stored(%x: f32) -> f32 {
  %local = hlsl.variable : !hlsl.ptr<f32>
  %shared = hlsl.address_of @shared : !hlsl.ptr<f32, groupshared>
  hlsl.store %local, %x : !hlsl.ptr<f32>, f32
  hlsl.store %shared, %x : !hlsl.ptr<f32, groupshared>, f32
  hlsl.group_memory_barrier_with_group_sync
  %theirs = hlsl.load %shared : !hlsl.ptr<f32, groupshared> -> f32
  %ours = hlsl.load %local : !hlsl.ptr<f32> -> f32
  %r = hlsl.sub %theirs, %ours : f32
  hlsl.return %r : f32
}
