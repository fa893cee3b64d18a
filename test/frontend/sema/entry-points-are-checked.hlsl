// RUN: not hlslc -T cs_6_6 -E absent %s 2>&1 | FileCheck %s --check-prefix=ABSENT
// RUN: not hlslc -T cs_6_6 -E bare %s 2>&1 | FileCheck %s --check-prefix=BARE
// RUN: not hlslc -T cs_6_6 -E crowded %s 2>&1 | FileCheck %s --check-prefix=CROWDED
// RUN: not hlslc -T cs_6_6 -E ranged %s 2>&1 | FileCheck %s --check-prefix=RANGED
// RUN: not hlslc -T cs_6_6 -E mislabelled %s 2>&1 | FileCheck %s --check-prefix=STAGE

// ABSENT: error: missing entry point definition 'absent'{{$}}

// BARE: :[[#@LINE+1]]:6: error: compute entry point must have a valid numthreads attribute{{$}}
void bare() {}

// CROWDED: :[[#@LINE+1]]:30: error: the thread group of this shader must have at most 1024 by 1024 by 64 threads, and 1024 in all{{$}}
[numthreads(64, 32, 1)] void crowded() {}

// RANGED: :[[#@LINE+1]]:2: error: this form of attribute WaveSize requires shader model 6.8 or greater{{$}}
[WaveSize(8, 32)] [numthreads(1, 1, 1)] void ranged() {}

// STAGE: :[[#@LINE+1]]:2: error: entry type 'compute' from profile 'cs_6_6' conflicts with shader attribute type 'pixel'
[shader("pixel")] void mislabelled() {}
