// The intrinsics that correct tessellation factors. `partitioning` is that of the entry point. The three functions
// that take a `reduction` are named by the intrinsics that end in `Avg`, `Min` and `Max`.

static const int Integer = 0, PowerOfTwo = 1, FractionalOdd = 2, FractionalEven = 3;
static const int Avg = 0, Min = 1, Max = 2;

float4 limit(float4 factors) {
  return min(max(factors, partitioning == FractionalEven ? 2.0f : 1.0f), partitioning == FractionalOdd ? 63.0f : 64.0f);
}

float4 round_up(float4 factors) {
  if (partitioning == PowerOfTwo) return asfloat((asuint(factors) + 0x007fffffu) & 0x7f800000u);
  return partitioning == Integer ? ceil(factors) : factors;
}

float2 reduce(int reduction, float2 x, float2 y) {
  return reduction == Min ? min(x, y) : reduction == Max ? max(x, y) : (x + y) * 0.5f;
}

// With odd partitioning, an inside factor below 3 would collapse the inner ring while the edges still have one, so it
// gives way to the unscaled `fallback`, and then to the other axis.
void inside(float2 reduced, float2 fallback, float2 scale, out float2 rounded, out float2 unrounded) {
  unrounded = limit((reduced * saturate(scale)).xyxy).xy;
  if (partitioning == FractionalOdd) {
    unrounded = select(unrounded < 3.0f, min(limit(fallback.xyxy).xy, 3.0f), unrounded);
    unrounded = select(unrounded < 3.0f, min(max(unrounded.x, unrounded.y), 3.0f), unrounded);
  }
  rounded = round_up(unrounded.xyxy).xy;
}

void ProcessIsolineTessFactors(float detail, float density, out float rounded_detail, out float rounded_density) {
  float4 rounded = round_up(limit(float4(detail, density, 0, 0)));
  rounded_detail = rounded.x;
  rounded_density = rounded.y;
}

void ProcessTriTessFactors(int reduction, float3 raw, float scale, out float3 edges, out float rounded,
                           out float unrounded) {
  edges = round_up(limit(raw.xyzz)).xyz;
  float3 clean = max(raw, 1.0f);
  float2 average = (clean.x + clean.y + clean.z) * (1.0f / 3.0f);
  float2 reduced = reduction == Avg ? average : reduce(reduction, reduce(reduction, clean.x, clean.y), clean.z);
  float2 both_rounded, both_unrounded;
  inside(reduced, reduction == Max ? reduced : average, scale, both_rounded, both_unrounded);
  rounded = both_rounded.x;
  unrounded = both_unrounded.x;
}

void ProcessQuadTessFactors(int reduction, float4 raw, float scale, out float4 edges, out float2 rounded,
                            out float2 unrounded) {
  edges = round_up(limit(raw));
  float4 clean = max(raw, 1.0f);
  float2 axes = reduce(reduction, clean.xz, clean.yw);
  float2 averages = reduce(Avg, clean.xz, clean.yw);
  float2 reduced = reduce(reduction, axes.x, axes.y);
  inside(reduced, reduction == Max ? reduced : reduce(Avg, averages.x, averages.y), scale, rounded, unrounded);
}

void Process2DQuadTessFactors(int reduction, float4 raw, float2 scale, out float4 edges, out float2 rounded,
                              out float2 unrounded) {
  edges = round_up(limit(raw));
  float4 clean = max(raw, 1.0f);
  float2 reduced = reduce(reduction, clean.xz, clean.yw);
  inside(reduced, reduction == Max ? reduced : reduce(Avg, clean.xz, clean.yw), scale, rounded, unrounded);
}
