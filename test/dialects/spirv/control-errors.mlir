// RUN: hlsl-opt --split-input-file --verify-diagnostics %s
// The exits that SPIR-V lacks.

spirv.func @main() {
  spirv.loop %outer {
    spirv.loop %inner {
      // expected-error @below {{cannot leave a loop for a construct around it}}
      spirv.break %outer
    } continuing %inner_step {
    }
  } continuing %outer_step {
  }
  spirv.return
}

// -----

spirv.func @main() {
  spirv.loop %outer {
    spirv.loop %inner {
      // expected-error @below {{cannot leave a loop for a construct around it}}
      spirv.continue %outer
    } continuing %inner_step {
    }
  } continuing %outer_step {
  }
  spirv.return
}

// -----

spirv.func @main() {
  %i = spirv.Undef : ui32
  spirv.switch %i : ui32
  case %outer [default] {
    spirv.switch %i : ui32
    case %inner [default] {
      // expected-error @below {{cannot leave a switch for another around it}}
      spirv.break %outer
    }
  }
  spirv.return
}

// -----

spirv.func @main() {
  spirv.loop %body {
  } continuing %body_step {
    // expected-error @below {{cannot leave a 'continuing' region}}
    spirv.break %body_step
  }
  spirv.return
}

// -----

spirv.func @main() {
  spirv.loop %body {
  } continuing %body_step {
    // expected-error @below {{cannot leave a 'continuing' region}}
    spirv.Kill
  }
  spirv.return
}

// -----

spirv.func @main() {
  %i = spirv.Undef : ui32
  // expected-error @below {{needs a pointer to TaskPayloadWorkgroupEXT storage}}
  spirv.EmitMeshTasksEXT %i, %i, %i, %i : ui32, ui32, ui32, ui32
}
