// RUN: hlsl-opt --split-input-file --verify-diagnostics %s
// What every row implies, and the rules of structured control flow.

hlsl.func @f(%a: f32) {
  // expected-error @below {{needs 2 operands, not 1}}
  %0 = "hlsl.add"(%a) : (f32) -> f32
  hlsl.return
}

// -----

hlsl.func @f() {
  // expected-error @below {{needs at least 1 operands, not 0}}
  "hlsl.break"() : () -> ()
}

// -----

hlsl.func @f(%a: f32) {
  // expected-error @below {{cannot have 2 results}}
  %0:2 = "hlsl.neg"(%a) : (f32) -> (f32, f32)
  hlsl.return
}

// -----

hlsl.func @f(%a: vector<2xf32>) {
  // expected-error @below {{needs the property 'part'}}
  %0 = hlsl.extract %a : vector<2xf32> -> f32
  hlsl.return
}

// -----

hlsl.func @f(%a: vector<2xf32>) {
  // expected-error @below {{is unknown or has a wrong value}}
  %0 = "hlsl.extract"(%a) <{part = "x"}> : (vector<2xf32>) -> f32
  hlsl.return
}

// -----

// expected-error @below {{'shared' is not a value of 'space'}}
hlsl.global @g space(shared) : f32

// -----

// expected-error @below {{must stand in a function}}
%0 = hlsl.constant 1 : ui32

// -----

hlsl.func @f() {
  // expected-error @below {{must stand directly in a module}}
  hlsl.global @g space(private) : f32
  hlsl.return
}

// -----

// expected-error @below {{needs a terminator at the end of each region}}
hlsl.func @f() {
  hlsl.discard
}

// -----

hlsl.func @f() {
  // expected-error @below {{must be the last operation of its block}}
  hlsl.unreachable
  hlsl.return
}

// -----

// expected-error @below {{needs exactly one block in each region}}
"hlsl.func"() <{sym_name = "f"}> ({}) : () -> ()

// -----

hlsl.func @f(%c: i1) {
  // expected-error @below {{needs 2 regions, not 1}}
  "hlsl.if"(%c) ({ hlsl.yield }) : (i1) -> ()
  hlsl.return
}

// -----

hlsl.func @f() {
  // expected-error @below {{needs a label as each block's first argument}}
  "hlsl.scope"() ({ hlsl.yield }) : () -> ()
  hlsl.return
}

// -----

hlsl.func @f() {
  // expected-error @below {{expected '='}}
  hlsl.scope %l(%x: f32) {
  }
  hlsl.return
}

// -----

hlsl.func @f() {
  hlsl.scope %l {
    // expected-error @below {{cannot pass a label on}}
    %0 = hlsl.precise %l : !hlsl.label
  }
  hlsl.return
}

// -----

hlsl.func @f(%c: ui32) {
  // expected-error @below {{needs its condition to be i1, not ui32}}
  "hlsl.if"(%c) ({ hlsl.yield }, { hlsl.yield }) : (ui32) -> ()
  hlsl.return
}

// -----

hlsl.func @f(%c: i1, %a: f32) {
  %0 = hlsl.if %c -> ui32 {
    // expected-error @below {{needs its values to be [ui32], not [f32]}}
    hlsl.yield %a : f32
  }
  hlsl.return
}

// -----

hlsl.func @f() {
  // expected-error @below {{must end a region of a construct}}
  hlsl.yield
}

// -----

hlsl.func @f(%a: f32) {
  // expected-error @below {{needs its operands to be [], not [f32]}}
  "hlsl.loop"(%a) ({ ^body(%l: !hlsl.label): hlsl.yield }, { ^step(%m: !hlsl.label): hlsl.yield }) : (f32) -> ()
  hlsl.return
}

// -----

hlsl.func @f() {
  %0 = hlsl.loop %l -> f32 {
    // expected-error @below {{needs its values to be [f32], not []}}
    hlsl.break %l
  } continuing %m {
  }
  hlsl.return
}

// -----

hlsl.func @f(%a: f32) {
  hlsl.scope %l {
    // expected-error @below {{needs the label of a construct around it}}
    "hlsl.break"(%a) : (f32) -> ()
  }
  hlsl.return
}

// -----

hlsl.func @f() {
  hlsl.scope %l {
    // expected-error @below {{needs the label of a loop's body}}
    hlsl.continue %l
  }
  hlsl.return
}

// -----

hlsl.func @f() {
  hlsl.loop %l {
  } continuing %m {
    // expected-error @below {{needs the label of a loop's body}}
    hlsl.continue %m
  }
  hlsl.return
}

// -----

hlsl.func @f() -> f32 {
  // expected-error @below {{needs its operands to be [f32], not []}}
  hlsl.return
}

// -----

hlsl.func @f(%a: f32) {
  // expected-error @below {{needs an integer selector, not f32}}
  hlsl.switch %a : f32
  case %l [default] {
  }
  hlsl.return
}

// -----

hlsl.func @f(%a: ui32) {
  // expected-error @below {{needs the property 'default'}}
  hlsl.switch %a : ui32
  case %l [1] {
  }
  hlsl.return
}

// -----

hlsl.func @f(%a: ui32) {
  // expected-error @below {{lists a value twice}}
  hlsl.switch %a : ui32
  case %l [1] {
  }
  case %l [1, default] {
  }
  hlsl.return
}

// -----

hlsl.func @f(%a: ui32) {
  hlsl.switch %a : ui32
  case %l [default] {
    // expected-error @below {{cannot end the last case}}
    hlsl.fallthrough
  }
  hlsl.return
}

// -----

hlsl.func @f() {
  hlsl.scope %l {
    // expected-error @below {{must end a case}}
    hlsl.fallthrough
  }
  hlsl.return
}

// -----

hlsl.func @f() {
  // expected-error @below {{refers to @g, which is not declared}}
  hlsl.call @g()
  hlsl.return
}
