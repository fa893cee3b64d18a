// Division, remainder, shifts, bit fields and conversions have a result for every operand.
// RUN: hlsl-run %s | FileCheck %s --match-full-lines
// RUN: hlsl-run --through-dxil %s | FileCheck %s --match-full-lines

// hlsl-run: given = int 0 -1 -2147483648 7 33 -7
// hlsl-run: floats = float 1e20 -1e20 -2.9
// hlsl-run: quotients = int 9*8
// hlsl-run: bits = int 9*12
// hlsl-run: converted = uint 9*5
@group(0) @binding(0) var<storage> given: array<i32, 6>;
@group(0) @binding(1) var<storage> floats: vec3f;
@group(0) @binding(2) var<storage, read_write> quotients: array<i32, 8>;
@group(0) @binding(3) var<storage, read_write> bits: array<i32, 12>;
@group(0) @binding(4) var<storage, read_write> converted: array<u32, 5>;

@compute @workgroup_size(1) fn main() {
  let zero = given[0]; let minus = given[1]; let least = given[2]; let seven = given[3]; let far = u32(given[4]);

  // CHECK-DAG: quotients = int 7 0 -2147483648 0 -3 -1 7 0
  quotients = array(seven / zero, seven % zero, least / minus, least % minus, given[5] / 2, given[5] % 2,
                    i32(u32(seven) / u32(zero)), i32(u32(seven) % u32(zero)));

  // CHECK-DAG: bits = int 14 -4 32 32 0 -1 2 0 -1 3 -1073741817 7
  bits = array(seven << far, given[5] >> far, countLeadingZeros(zero), countTrailingZeros(zero),
               countLeadingZeros(minus), firstLeadingBit(minus), firstLeadingBit(seven),
               extractBits(minus, 4u, u32(zero)), extractBits(least, 31u, far), extractBits(seven, 1u, far),
               insertBits(seven, minus, 30u, far), insertBits(seven, minus, far, 4u));

  // CHECK-DAG: converted = uint 2147483520 2147483648 4294967294 4294967040 0
  converted = array(u32(i32(floats.x)), u32(i32(floats.y)), u32(i32(floats.z)), u32(floats.x), u32(floats.z));
}
