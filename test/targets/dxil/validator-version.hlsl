// Older validators want a shorter PSV0, and do not count a clamp as a use of tiled resources.
// RUN: hlslc -T ps_6_6 %s | FileCheck %s --check-prefixes CHECK,NEW -DVERSION=8
// RUN: hlslc -T ps_6_6 -validator-version 1.7 %s | FileCheck %s -DVERSION=7 --implicit-check-not Tiled
// RUN: hlslc -T ps_6_6 -validator-version 1.6 %s | FileCheck %s -DVERSION=6 --implicit-check-not Tiled
// NEW: Tiled resources
// CHECK: !dx.valver = !{[[NODE:![0-9]+]]}
// CHECK: [[NODE]] = !{i32 1, i32 [[VERSION]]}

// RUN: not hlslc -T ps_6_7 -validator-version 1.6 %s 2>&1 | FileCheck %s --check-prefix OLD
// OLD: error: -validator-version is older than the shader model

Texture2D Picture;
SamplerState Filter;

float4 main(float2 at : AT0, float least : AT1) : SV_Target { return Picture.Sample(Filter, at, 0, least); }
