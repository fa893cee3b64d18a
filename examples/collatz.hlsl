// The steps that each number takes to reach 1, and the most of any: loops with early exits, a switch and an atomic.
//
// hlsl-run: Numbers = 0 1 6 7 27 97
// hlsl-run: Most = uint 0

RWBuffer<uint> Numbers;
RWByteAddressBuffer Most;

uint steps(uint number) {
  for (uint count = 0; count < 1000; ++count) {
    switch (number) {
    case 0:
    case 1:
      return count;
    default:
      number = number % 2 == 0 ? number / 2 : 3 * number + 1;
      break;
    }
  }
  return ~0u;
}

[numthreads(6, 1, 1)]
void main(uint index : SV_DispatchThreadID) {
  uint count = steps(Numbers[index]);
  Numbers[index] = count;
  Most.InterlockedMax(0, count);
}
