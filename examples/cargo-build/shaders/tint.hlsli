float4 tinted(float4 color) { return color * float4(1, 0.9, 0.7, 1); }
