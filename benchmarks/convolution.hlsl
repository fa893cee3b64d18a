// benchmark: -T cs_6_0
// Convolves rows of 256 texels by way of a Fourier transform. Arrays of structs pass through `inout` parameters.

static const uint Radix = 16;
static const uint Length = Radix * Radix;
static const float Turn = 6.28318531;

Texture2D<float4> Source : register(t0);
Texture2D<float4> Spectrum : register(t1);
RWTexture2D<float4> Result : register(u2);

// Two complex numbers, which carry four channels.
struct Signal {
  float2 real, imaginary;

  Signal operator+(Signal other) { return Make(real + other.real, imaginary + other.imaginary); }
  Signal operator-(Signal other) { return Make(real - other.real, imaginary - other.imaginary); }
  Signal operator*(Signal other) {
    return Make(real * other.real - imaginary * other.imaginary, real * other.imaginary + imaginary * other.real);
  }

  static Signal Make(float2 real, float2 imaginary) {
    Signal signal = {real, imaginary};
    return signal;
  }
};

groupshared Signal exchange[Length];

Signal Rotation(float turns) { return Signal::Make(cos(Turn * turns), sin(Turn * turns)); }

void Butterflies(inout Signal points[Radix], uint span, float direction) {
  [unroll] for (uint pair = 0; pair < Radix / 2; pair++) {
    uint low = pair / span * 2 * span + pair % span, high = low + span;
    Signal turned = points[high] * Rotation(direction * (pair % span) / (2 * span));
    points[high] = points[low] - turned;
    points[low] = points[low] + turned;
  }
}

void SmallTransform(inout Signal points[Radix], float direction) {
  Signal sorted[Radix];
  [unroll] for (uint i = 0; i < Radix; i++)
    sorted[(i & 1) << 3 | (i & 2) << 1 | (i & 4) >> 1 | i >> 3] = points[i];
  Butterflies(sorted, 1, direction);
  Butterflies(sorted, 2, direction);
  Butterflies(sorted, 4, direction);
  Butterflies(sorted, 8, direction);
  points = sorted;
}

void Transform(inout Signal points[Radix], uint thread, float direction) {
  SmallTransform(points, direction);
  [unroll] for (uint i = 0; i < Radix; i++)
    exchange[thread * Radix + i] = points[i] * Rotation(direction * thread * i / Length);
  GroupMemoryBarrierWithGroupSync();
  [unroll] for (uint j = 0; j < Radix; j++)
    points[j] = exchange[j * Radix + thread];
  GroupMemoryBarrierWithGroupSync();
  SmallTransform(points, direction);
}

Signal Read(Texture2D<float4> image, uint2 texel) { return Signal::Make(image[texel].xy, image[texel].zw); }

[numthreads(Radix, 1, 1)] void main(uint thread : SV_GroupIndex, uint row : SV_GroupID) {
  Signal points[Radix];
  [unroll] for (uint i = 0; i < Radix; i++)
    points[i] = Read(Source, uint2(i * Radix + thread, row));
  Transform(points, thread, -1);
  [unroll] for (uint j = 0; j < Radix; j++)
    points[j] = points[j] * Read(Spectrum, uint2(j * Radix + thread, row));
  Transform(points, thread, 1);
  [unroll] for (uint k = 0; k < Radix; k++)
    Result[uint2(k * Radix + thread, row)] = float4(points[k].real, points[k].imaginary) / Length;
}
