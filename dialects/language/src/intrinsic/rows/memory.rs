//! Atomics, barriers, and the other functions that concern memory and resources.

use super::vocabulary::*;
use crate::intrinsic::{
    AtomicOperation::{self, *},
    Direction,
};

const WORD: Scalars = Scalars::of(&[I32, U32, I64, U64]);
const WORD_OR_FLOAT: Scalars = WORD.union(SINGLE);
const SINGLE: Scalars = Scalars::of(&[F32]);

const DESTINATION: Parameter = Parameter { direction: Direction::Reference, ..input("destination", VALUE.pattern) };
const VALUE: Parameter = input("value", generic(Extent::Fixed(1)));
const COMPARE: Parameter = input("compare", VALUE.pattern);
const ORIGINAL: Parameter = output("original", VALUE.pattern);

const fn atomic(name: &'static str, operation: AtomicOperation) -> Row {
    alias(name, Emits::Atomic(operation)).takes(WORD, &[DESTINATION, VALUE]).writes()
}

const fn fetching(name: &'static str, operation: AtomicOperation) -> Row {
    atomic(name, operation).takes(WORD, &[DESTINATION, VALUE, ORIGINAL])
}

const fn barrier(name: &'static str, op: &'static str) -> Row {
    renamed(name, op).writes().available(&[(GROUPED, ShaderModel::OLDEST)]).in_spirv(&[(ANY, SpirvForm::Custom)])
}

// The bits of the mode of DXIL's `Barrier`.
const SYNC: u8 = 1;
const DEVICE: u8 = 2;
const GROUPSHARED: u8 = 8;

rows! {
    /// Adds atomically.
    InterlockedAdd = atomic("InterlockedAdd", Add);
    /// Adds atomically, and gives the value from before.
    InterlockedFetchAdd = fetching("InterlockedAdd", Add);
    /// Applies `&` atomically.
    InterlockedAnd = atomic("InterlockedAnd", And);
    /// Applies `&` atomically, and gives the value from before.
    InterlockedFetchAnd = fetching("InterlockedAnd", And);
    /// Applies `|` atomically.
    InterlockedOr = atomic("InterlockedOr", Or);
    /// Applies `|` atomically, and gives the value from before.
    InterlockedFetchOr = fetching("InterlockedOr", Or);
    /// Applies `^` atomically.
    InterlockedXor = atomic("InterlockedXor", Xor);
    /// Applies `^` atomically, and gives the value from before.
    InterlockedFetchXor = fetching("InterlockedXor", Xor);
    /// Keeps the lesser value atomically.
    InterlockedMin = atomic("InterlockedMin", Min);
    /// Keeps the lesser value atomically, and gives the value from before.
    InterlockedFetchMin = fetching("InterlockedMin", Min);
    /// Keeps the greater value atomically.
    InterlockedMax = atomic("InterlockedMax", Max);
    /// Keeps the greater value atomically, and gives the value from before.
    InterlockedFetchMax = fetching("InterlockedMax", Max);
    /// Stores atomically, and gives the value from before.
    InterlockedExchange = atomic("InterlockedExchange", Exchange).takes(WORD_OR_FLOAT, &[DESTINATION, VALUE, ORIGINAL]);
    /// Stores atomically if the destination equals `compare`.
    InterlockedCompareStore = atomic("InterlockedCompareStore", CompareExchange)
        .takes(WORD, &[DESTINATION, COMPARE, VALUE]);
    /// Stores atomically if the destination equals `compare`, and gives the value from before.
    InterlockedCompareExchange = atomic("InterlockedCompareExchange", CompareExchange)
        .takes(WORD, &[DESTINATION, COMPARE, VALUE, ORIGINAL]);
    /// Stores atomically if the destination has the bits of `compare`.
    InterlockedCompareStoreFloatBitwise = atomic("InterlockedCompareStoreFloatBitwise", CompareExchange)
        .takes(SINGLE, &[DESTINATION, COMPARE, VALUE]);
    /// Stores atomically if the destination has the bits of `compare`, and gives the value from before.
    InterlockedCompareExchangeFloatBitwise = atomic("InterlockedCompareExchangeFloatBitwise", CompareExchange)
        .takes(SINGLE, &[DESTINATION, COMPARE, VALUE, ORIGINAL]);

    /// Completes this thread's accesses to `groupshared` memory.
    GroupMemoryBarrier = barrier("GroupMemoryBarrier", "group_memory_barrier")
        .in_dx(&[(ANY, Operation("Barrier", &[GROUPSHARED]))]);
    /// Completes the accesses to `groupshared` memory, and waits for the whole group.
    GroupMemoryBarrierWithGroupSync = barrier("GroupMemoryBarrierWithGroupSync", "group_memory_barrier_with_group_sync")
        .in_dx(&[(ANY, Operation("Barrier", &[GROUPSHARED | SYNC]))]);
    /// Completes this thread's accesses to resources.
    DeviceMemoryBarrier = barrier("DeviceMemoryBarrier", "device_memory_barrier").available(&[since(0)])
        .in_dx(&[(ANY, Operation("Barrier", &[DEVICE]))]);
    /// Completes the accesses to resources, and waits for the whole group.
    DeviceMemoryBarrierWithGroupSync =
        barrier("DeviceMemoryBarrierWithGroupSync", "device_memory_barrier_with_group_sync")
        .in_dx(&[(ANY, Operation("Barrier", &[DEVICE | SYNC]))]);
    /// Completes this thread's accesses to resources and `groupshared` memory.
    AllMemoryBarrier = barrier("AllMemoryBarrier", "all_memory_barrier")
        .in_dx(&[(ANY, Operation("Barrier", &[DEVICE | GROUPSHARED]))]);
    /// Completes the accesses to resources and `groupshared` memory, and waits for the whole group.
    AllMemoryBarrierWithGroupSync = barrier("AllMemoryBarrierWithGroupSync", "all_memory_barrier_with_group_sync")
        .in_dx(&[(ANY, Operation("Barrier", &[DEVICE | GROUPSHARED | SYNC]))]);
    /// A barrier given by constant `MEMORY_TYPE_FLAG` and `BARRIER_SEMANTIC_FLAG` bits.
    Barrier = renamed("Barrier", "barrier").takes(ANY, &[input("memory", one(U32)), input("semantics", one(U32))])
        .writes().available(&[since(8)]).custom();

    /// `x`, marked as an index of a resource that may differ between the lanes of a wave.
    NonUniformResourceIndex = alias("NonUniformResourceIndex", Emits::NonUniform).maps(ANY, X);
    /// Whether the access that gave `status` touched only mapped tiles.
    CheckAccessFullyMapped = renamed("CheckAccessFullyMapped", "check_access_fully_mapped")
        .takes(ANY, &[input("status", one(U32))]).gives(one(Bool))
        .in_dx(&[(ANY, DxForm::Custom)])
        .in_spirv(&[(ANY, Core("ImageSparseTexelsResident"))]);
    /// Reads the clock of a constant scope, such as `vk::SubgroupScope`. DXIL has no form of it.
    ReadClock = renamed("vk::ReadClock", "read_clock").takes(ANY, &[input("scope", one(U32))]).gives(one(U64))
        .writes().in_spirv(&[(ANY, Core("ReadClockKHR"))]);
    /// Prints through Vulkan's debugging layer. DXIL has no form of it.
    Printf = function("printf").formatted().writes().in_spirv(&[(ANY, SpirvForm::Custom)]);
}
