// RUN: hlsl-opt --split-input-file --verify-diagnostics %s
// Plain instructions take signless scalars of the right kind.

dx.func @main() {
  %f = dx.undefined : f32
  // expected-error @below {{works on signless integers, not f32}}
  %0 = dx.add %f, %f : f32
  dx.return
}

// -----

dx.func @main() {
  %i = dx.undefined : i32
  // expected-error @below {{works on signless floats, not i32}}
  %0 = dx.fadd %i, %i : i32
  dx.return
}

// -----

dx.func @main() {
  %i = dx.undefined : i32
  %f = dx.undefined : f32
  // expected-error @below {{needs its operands to be [i32, i32]}}
  %0 = dx.mul %i, %f : i32, f32 -> i32
  dx.return
}

// -----

dx.func @main() {
  %i = dx.undefined : i32
  // expected-error @below {{cannot ask 'olt' of i32}}
  %0 = dx.compare %i, %i predicate(olt) : i32, i32 -> i1
  dx.return
}

// -----

dx.func @main() {
  %i = dx.undefined : i32
  // expected-error @below {{needs its result to be i1}}
  %0 = dx.compare %i, %i predicate(slt) : i32
  dx.return
}

// -----

dx.func @main() {
  %i = dx.undefined : i32
  // expected-error @below {{needs its operands to be [i1, i32, i32]}}
  %0 = dx.select %i, %i, %i : i32
  dx.return
}

// -----

dx.func @main() {
  %i = dx.undefined : i32
  // expected-error @below {{cannot make i64 of i32}}
  %0 = dx.trunc %i : i32 -> i64
  dx.return
}

// -----

dx.func @main() {
  %f = dx.undefined : f32
  // expected-error @below {{cannot make i64 of f32}}
  %0 = dx.bitcast %f : f32 -> i64
  dx.return
}

// -----

dx.func @main() {
  // expected-error @below {{takes only signless scalars, not ui32}}
  %0 = dx.constant 1 : ui32
  dx.return
}

// -----

dx.func @main() {
  // expected-error @below {{takes only signless scalars, not vector<2xf32>}}
  %0 = dx.undefined : vector<2xf32>
  dx.return
}
