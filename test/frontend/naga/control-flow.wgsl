// A loop's continuing block sees its body's values; switches share clauses; pointers pass to functions.
// RUN: hlsl-run %s | FileCheck %s --match-full-lines
// RUN: hlsl-run --through-dxil %s | FileCheck %s --match-full-lines

// hlsl-run: out = int 3 0*3
@group(0) @binding(0) var<storage, read_write> out: array<i32, 4>;
const TABLE = array(10, 20, 30, 40);

fn classify(n: i32) -> i32 {
  switch n {
    case -1, 1: { return 1; }
    case 2, default: { if n == 2 { break; } return 100; }
    case 3: { return 10; }
  }
  return 1000;
}

fn bump(count: ptr<function, i32>) { *count += 1; }

@compute @workgroup_size(1) fn main() {
  var i = 0;
  var turns: i32;
  loop {
    let step = out[0] - i % 2;
    let slot = &out[1 + i % 2];
    if i == 3 { continue; }
    bump(&turns);
    continuing {
      *slot += step;
      i += 1;
      break if i + step > 7;
    }
  }
  // CHECK: out = int 44 9 4 1111
  out[3] = classify(-out[0] + 2) + classify(out[0] - 1) + classify(out[0]) + classify(out[0] + 9);
  out[0] = TABLE[out[0]] + turns;
}
