// RUN: hlsl-opt --hlsl-lower-fallthrough %s | FileCheck %s

// A chain becomes one case, in which each part runs if the chain was entered at it or before it.

// CHECK-LABEL: @chain
// CHECK:       case %[[LABEL:.*]] [1, 2, 3] {
// CHECK-NEXT:    %[[FIRST:.*]] = hlsl.eq %arg0
// CHECK-NEXT:    hlsl.if %[[FIRST]] {
// CHECK-NEXT:      hlsl.if %arg1 {
// CHECK-NEXT:        hlsl.break %[[LABEL]]
// CHECK:         %[[SECOND:.*]] = hlsl.eq %arg0
// CHECK-NEXT:    %[[EITHER:.*]] = hlsl.or %[[FIRST]], %[[SECOND]]
// CHECK-NEXT:    hlsl.if %[[EITHER]] {
// CHECK-NEXT:      hlsl.discard
// CHECK-NEXT:    }
// CHECK-NEXT:    hlsl.return
// CHECK:       case %{{.*}} [default]
hlsl.func @chain(%selector: ui32, %done: i1) {
  hlsl.switch %selector : ui32
  case %a [1] {
    hlsl.if %done {
      hlsl.break %a
    }
    hlsl.fallthrough
  }
  case %b [2] {
    hlsl.discard
    hlsl.fallthrough
  }
  case %c [3] {
    hlsl.return
  }
  case %d [default] {
  }
  hlsl.return
}

// The default is entered by every value that no later case of its chain lists.

// CHECK-LABEL: @through_default
// CHECK:       %[[SEVEN:.*]] = hlsl.constant 7
// CHECK:       case %{{.*}} [7, default] {
// CHECK-NEXT:    %[[LATER:.*]] = hlsl.eq %arg0, %[[SEVEN]]
// CHECK-NEXT:    %[[ENTERED:.*]] = hlsl.ne %arg0, %[[SEVEN]]
// CHECK-NEXT:    hlsl.if %[[ENTERED]]
hlsl.func @through_default(%selector: si32) {
  hlsl.switch %selector : si32
  case %a [default] {
    hlsl.discard
    hlsl.fallthrough
  }
  case %b [7] {
  }
  hlsl.return
}
