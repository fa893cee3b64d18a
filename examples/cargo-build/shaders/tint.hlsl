#include "tint.hlsli"

float4 main(float4 color : COLOR) : SV_Target { return tinted(color); }
