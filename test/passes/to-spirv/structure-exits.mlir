// RUN: hlsl-opt --spirv-structure-exits --split-input-file %s | FileCheck %s

// A scope becomes a switch with one case, and needs no flag.

// CHECK-LABEL: @scope
// CHECK:       hlsl.switch %{{.*}} : ui32 -> f32
// CHECK-NEXT:  case %[[CALL:.*]] [default]
// CHECK-NEXT:    hlsl.if %arg0
// CHECK-NEXT:      hlsl.break %[[CALL]], %arg1
hlsl.func @scope(%early: i1, %x: f32, %y: f32) -> f32 {
  %result = hlsl.scope %call -> f32 {
    hlsl.if %early {
      hlsl.break %call, %x : f32
    }
    hlsl.yield %y : f32
  }
  hlsl.return %result : f32
}

// -----

// An exit through a loop leaves the loop with a flag and its value, and goes on behind it.

// CHECK-LABEL: @through_a_loop
// CHECK-DAG:   %[[FALSE:.*]] = hlsl.constant false
// CHECK-DAG:   %[[TRUE:.*]] = hlsl.constant true
// CHECK-DAG:   %[[NONE:.*]] = hlsl.undefined : f32
// CHECK:       case %[[CALL:.*]] [default]
// CHECK-NEXT:    %[[LEFT:.*]]:2 = hlsl.loop %[[BODY:.*]] -> (i1, f32)
// CHECK:           hlsl.break %[[BODY]], %[[TRUE]], %arg2
// CHECK:           hlsl.break %[[BODY]], %[[FALSE]], %[[NONE]]
// CHECK:         hlsl.if %[[LEFT]]#0
// CHECK-NEXT:      hlsl.break %[[CALL]], %[[LEFT]]#1
hlsl.func @through_a_loop(%found: i1, %done: i1, %x: f32, %y: f32) -> f32 {
  %result = hlsl.scope %call -> f32 {
    hlsl.loop %body {
      hlsl.if %found {
        hlsl.break %call, %x : f32
      }
      hlsl.if %done {
        hlsl.break %body
      }
    } continuing %step {
    }
    hlsl.yield %y : f32
  }
  hlsl.return %result : f32
}

// -----

// A loop that is left in no other way needs no flag.

// CHECK-LABEL: @only_exit
// CHECK:       case %[[CALL:.*]] [default]
// CHECK-NEXT:    %[[VALUE:.*]] = hlsl.loop %{{.*}} -> f32
// CHECK:         continuing
// CHECK-NEXT:    }
// CHECK-NEXT:    hlsl.break %[[CALL]], %[[VALUE]]
hlsl.func @only_exit(%found: i1, %x: f32) -> f32 {
  %result = hlsl.scope %call -> f32 {
    hlsl.loop %body {
      hlsl.if %found {
        hlsl.break %call, %x : f32
      }
    } continuing %step {
    }
    hlsl.unreachable
  }
  hlsl.return %result : f32
}

// -----

// SPIR-V lets a case leave the loop around its switch.

// CHECK-LABEL: @through_a_switch
// CHECK-NEXT:  hlsl.loop %[[BODY:.*]] {
// CHECK-NEXT:    hlsl.switch %arg0 : ui32{{$}}
// CHECK-NEXT:    case
// CHECK-NEXT:      hlsl.break %[[BODY]]{{$}}
hlsl.func @through_a_switch(%i: ui32) {
  hlsl.loop %body {
    hlsl.switch %i : ui32
    case %first [0] {
      hlsl.break %body
    }
    case %rest [default] {
    }
  } continuing %step {
  }
  hlsl.return
}

// -----

// A `continuing` region with an exit moves into the body, and `continue` jumps to it.

// CHECK-LABEL: @do_while
// CHECK:       hlsl.loop %[[BODY:.*]] {
// CHECK-NEXT:    hlsl.switch
// CHECK-NEXT:    case %[[REST:.*]] [default]
// CHECK-NEXT:      hlsl.if %arg0
// CHECK-NEXT:        hlsl.break %[[REST]]
// CHECK:         hlsl.if %arg1
// CHECK-NEXT:      hlsl.break %[[BODY]]
// CHECK:       continuing %{{.*}} {
// CHECK-NEXT:  }
hlsl.func @do_while(%skip: i1, %done: i1) {
  hlsl.loop %body {
    hlsl.if %skip {
      hlsl.continue %body
    }
    hlsl.discard
  } continuing %step {
    hlsl.if %done {
      hlsl.break %step
    }
  }
  hlsl.return
}
