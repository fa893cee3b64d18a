// Overrides, the binding map and the special constants.
// RUN: hlsl-run %s --override width=3 --override 7=true | FileCheck %s --match-full-lines
// RUN: hlsl-run %s --override width=3 --override 7=true --through-dxil --bind 2:5=1,4 | FileCheck %s --match-full-lines
// RUN: hlsl-translate --import-wgsl %s --override width=1 | FileCheck %s --check-prefix=PLAIN
// RUN: hlsl-translate --import-wgsl %s --override width=1 --bind 2:5=1,4 --special-constants 3,9 | FileCheck %s --check-prefix=MAPPED
// RUN: not hlsl-translate --import-wgsl %s 2>&1 | FileCheck %s --check-prefix=MISSING

// PLAIN: resource.declare @out register(5) space(2) binding(5) set(2)
// MAPPED-DAG: resource.declare @out register(1) space(4) binding(5) set(2)
// MAPPED-DAG: resource.declare @special_constants register(3) space(9)
// MISSING: error: {{.*}}Missing value{{.*}}'width'

// hlsl-run: out = uint 0*4
// hlsl-run: special_constants = uint 1 1 1 0
override width: u32;
override twice = 2 * width;
@id(7) override enabled = false;
var<workgroup> cells: array<u32, twice>;
@group(2) @binding(5) var<storage, read_write> out: array<u32>;

// CHECK: out = uint 7 7 7 0
@compute @workgroup_size(width) fn fill(@builtin(local_invocation_index) i: u32, @builtin(num_workgroups) groups: vec3u) {
  out[i] = select(0, twice, enabled) + cells[i] + groups.z;
}
