// RUN: hlsl-opt --hlsl-fold --hlsl-dce %s | FileCheck %s

// CHECK-LABEL: @constant_branches
// CHECK-NEXT:  hlsl.return %arg1
hlsl.func @constant_branches(%x: f32, %y: f32) -> f32 {
  %two = hlsl.constant 2 : si32
  %true = hlsl.constant true : i1
  hlsl.switch %two : si32
  case %a [1, default] {
    hlsl.return %x : f32
  }
  case %b [2] {
    hlsl.if %true {
      hlsl.return %y : f32
    }
    hlsl.discard
  }
  hlsl.discard
  hlsl.return %x : f32
}

// Early returns become branches, and cheap branches selects.

// CHECK-LABEL: @early_exit
// CHECK-NEXT:  %[[NEGATED:.*]] = hlsl.neg %arg1
// CHECK-NEXT:  %[[R:.*]] = hlsl.select %arg0, %arg1, %[[NEGATED]]
// CHECK-NEXT:  hlsl.return %[[R]]
hlsl.func @early_exit(%c: i1, %x: f32) -> f32 {
  %r = hlsl.scope %out -> f32 {
    hlsl.if %c {
      hlsl.break %out, %x : f32
    }
    %negated = hlsl.neg %x : f32
    hlsl.break %out, %negated : f32
  }
  hlsl.return %r : f32
}

// CHECK-LABEL: @never_speculated
// CHECK-NEXT:  hlsl.if %arg0 ->
// CHECK-NEXT:    hlsl.div
// CHECK:       hlsl.if %arg0 ->
// CHECK-NEXT:    hlsl.wave_active_sum
// CHECK:       hlsl.if %arg0 branch
hlsl.func @never_speculated(%c: i1, %x: ui32) -> ui32 {
  %a = hlsl.if %c -> ui32 {
    %quotient = hlsl.div %x, %x : ui32
    hlsl.yield %quotient : ui32
  } else {
    hlsl.yield %x : ui32
  }
  %b = hlsl.if %c -> ui32 {
    %sum = hlsl.wave_active_sum %a : ui32
    hlsl.yield %sum : ui32
  } else {
    hlsl.yield %x : ui32
  }
  %r = hlsl.if %c branch -> ui32 {
    hlsl.yield %b : ui32
  } else {
    hlsl.yield %x : ui32
  }
  hlsl.return %r : ui32
}

// CHECK-LABEL: @invariant
// CHECK-NEXT:  hlsl.return %arg1
hlsl.func @invariant(%c: i1, %x: f32) -> f32 {
  %r = hlsl.loop %body(%same: f32 = %x) -> f32 {
    hlsl.if %c {
      hlsl.break %body, %same : f32
    }
    hlsl.yield %same : f32
  } continuing %step(%kept: f32) {
    hlsl.yield %kept : f32
  }
  hlsl.return %r : f32
}

// CHECK-LABEL: @after_both_sides_leave
// CHECK:       else
// CHECK-NOT:   hlsl.discard
// CHECK:       hlsl.unreachable
hlsl.func @after_both_sides_leave(%c: i1) {
  hlsl.if %c {
    hlsl.return
  } else {
    hlsl.return
  }
  hlsl.discard
  hlsl.return
}
