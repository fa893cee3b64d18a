// RUN: hlsl-opt --split-input-file --verify-diagnostics %s

spirv.func @main() {
  %zero = spirv.Constant 0 : ui32
  // expected-error @below {{cannot take this ui32 as its 'query'}}
  spirv.RayQueryTerminateKHR %zero : ui32
  spirv.return
}

// -----

spirv.func @main() {
  %zero = spirv.Constant 0 : ui32
  %local = spirv.Variable : !spirv.Pointer<Function, ui32>
  // expected-error @below {{as its 'data'}}
  spirv.ExecuteCallableKHR %zero, %local : ui32, !spirv.Pointer<Function, ui32>
  spirv.return
}
