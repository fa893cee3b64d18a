// -Gfa and -Gfp give their hint to the branches that have none.
// RUN: hlsl-translate --import-hlsl -T ps_6_0 -Gfa %s | FileCheck %s -DHINT=flatten
// RUN: hlsl-translate --import-hlsl -T ps_6_0 -Gfp %s | FileCheck %s -DHINT=branch

float main(float x : X) : SV_Target {
    // CHECK: hlsl.if {{.*}}[[HINT]]
    if (x > 1) x = 1;
    // CHECK: hlsl.if {{.*}}branch
    [branch] if (x < 0) x = 0;
    return x;
}
