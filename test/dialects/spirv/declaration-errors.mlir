// RUN: hlsl-opt --split-input-file --verify-diagnostics %s
// Declarations, what refers to them, and constants.

spirv.func @main() {
  spirv.return
}
// expected-error @below {{has an unknown execution model}}
spirv.EntryPoint @main name("main") model("Pixel") modes([]) interface([])

// -----

spirv.func @main() {
  spirv.return
}
// expected-error @below {{needs a list of execution modes}}
spirv.EntryPoint @main name("main") model("Fragment") modes(["Fast"]) interface([])

// -----

spirv.func @main() {
  spirv.return
}
// expected-error @below {{needs the names of global variables as its interface}}
spirv.EntryPoint @main name("main") model("Fragment") modes([]) interface(["main"])

// -----

spirv.GlobalVariable @x storage(Private) : f32
// expected-error @below {{needs a 'spirv.func'}}
spirv.EntryPoint @x name("main") model("Vertex") modes([]) interface([])

// -----

// expected-error @below {{cannot be in Function storage}}
spirv.GlobalVariable @x storage(Function) : f32

// -----

// expected-error @below {{can have an initial value only in Private storage}}
spirv.GlobalVariable @x storage(Workgroup) initial(1.0) : f32

// -----

// expected-error @below {{has an unknown built-in}}
spirv.GlobalVariable @x storage(Input) decorations([["BuiltIn", "Colour"]]) : f32

// -----

// expected-error @below {{needs a global variable as its counter}}
spirv.GlobalVariable @x storage(Uniform) decorations([["CounterBuffer", "y"]]) : f32

// -----

// expected-error @below {{needs a scalar type}}
spirv.SpecConstant @x [1, 2] id(0) : vector<2xui32>

// -----

spirv.GlobalVariable @x storage(Private) : f32
spirv.func @main() {
  // expected-error @below {{needs its result to be !spirv.Pointer<Private, f32>}}
  %x = spirv.address_of @x : !spirv.Pointer<Function, f32>
  spirv.return
}

// -----

spirv.GlobalVariable @x storage(Private) : f32
spirv.func @main() {
  // expected-error @below {{needs a 'spirv.SpecConstant'}}
  %x = spirv.specialized @x : f32
  spirv.return
}

// -----

spirv.func @main() {
  // expected-error @below {{has too few values}}
  %x = spirv.Constant [1] : !spirv.Array<ui32, 2>
  spirv.return
}

// -----

spirv.func @main() {
  // expected-error @below {{has too many values}}
  %x = spirv.Constant [1, 2, 3] : vector<2xui32>
  spirv.return
}

// -----

spirv.func @main() {
  // expected-error @below {{is not a type of SPIR-V}}
  %x = spirv.Undef : !hlsl.matrix<2x2xf32>
  spirv.return
}

// -----

spirv.func @main() {
  // expected-error @below {{gives a pointer to Function storage}}
  %x = spirv.Variable : !spirv.Pointer<Private, f32>
  spirv.return
}

// -----

// expected-error @below {{cannot have parameters or a result}}
spirv.func @main(%x: f32) {
  spirv.return
}
