// RUN: hlsl-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{needs 'node' for a node shader}}
hlsl.entry_point @f name("f") stage(node) threads(1, 1, 1)
hlsl.func @f() {
  hlsl.return
}

// -----

// expected-error @+1 {{can have a 'node' only if it is a node shader}}
hlsl.entry_point @f name("f") stage(compute) threads(1, 1, 1) node({})
hlsl.func @f() {
  hlsl.return
}

// -----

// expected-error @+1 {{has a malformed 'node'}}
hlsl.entry_point @f name("f") stage(node) threads(1, 1, 1) node({launch = "mesh"})
hlsl.func @f() {
  hlsl.return
}

// -----

// expected-error @+1 {{has an input that does not suit a thread node}}
hlsl.entry_point @f name("f") stage(node) threads(1, 1, 1) node({launch = "thread", input = {kind = "empty_input"}})
hlsl.func @f() {
  hlsl.return
}

// -----

// expected-error @+1 {{has an output that is of another kind}}
hlsl.entry_point @f name("f") stage(node) threads(1, 1, 1) node({outputs = [{kind = "empty_input"}]})
hlsl.func @f() {
  hlsl.return
}

// -----

// expected-error @+1 {{needs a record for each input and output}}
hlsl.entry_point @f name("f") stage(node) threads(1, 1, 1) node({outputs = [{kind = "node_output"}]})
hlsl.func @f() {
  hlsl.return
}

// -----

// expected-error @+1 {{a record is a struct of numbers}}
!Output = !resource.node_output<f32>

// -----

// expected-error @+1 {{an empty node object, and no other, lacks a record}}
!Output = !resource.node_output

// -----

hlsl.func @f() {
  // expected-error @+1 {{gives an output if it has an 'index'}}
  %port = hlsl.node_port : !resource.empty_output
  hlsl.return
}

// -----

hlsl.func @f(%input: !resource.empty_input) {
  // expected-error @+1 {{cannot take}}
  hlsl.complete_records %input : !resource.empty_input -> ()
  hlsl.return
}

// -----

!R = !hlsl.struct<R, {value: f32}>
hlsl.func @f(%output: !resource.node_output<!R>, %count: ui32) {
  // expected-error @+1 {{gives records of its output's type}}
  %records = hlsl.allocate_records %output, %count : !resource.node_output<!R>, ui32 -> !resource.group_input<!R>
  hlsl.return
}

// -----

hlsl.func @f(%output: !resource.empty_output, %count: f32) {
  // expected-error @+1 {{count}}
  hlsl.increment_output_count %output, %count : !resource.empty_output, f32 -> ()
  hlsl.return
}

// -----

!R = !hlsl.struct<R, {value: f32}>
hlsl.func @f(%input: !resource.group_input<!R>, %index: ui32) {
  // expected-error @+1 {{results}}
  %record = hlsl.node_record %input, %index : !resource.group_input<!R>, ui32 -> !hlsl.ptr<!R>
  hlsl.return
}
