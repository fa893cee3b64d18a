// What a shader switches off does not keep its resources alive, so they need not be in its root signature.
// RUN: hlslc -T ps_6_0 -Od %s | FileCheck %s --implicit-check-not Unbound
// RUN: hlslc -T ps_6_0 -DOPTIMIZED %s | FileCheck %s --implicit-check-not Unbound
// CHECK: float 2.000000e+00)

Texture2D Unbound;

[RootSignature("")]
float main(int i : I) : SV_Target {
    float result = 2 + 0 * Unbound.Load(i).x;
#ifdef OPTIMIZED
    if (!(i > 3 || i <= 3) || (i == 1 && i != 1)) result += Unbound.Load(0).x;
#endif
    return result;
}
