//! The allocator of Rust, MLIR and LLVM alike.
//!
//! The first touch of a page costs as much as hundreds of allocations, and that of a huge page as much as fifty small
//! ones. General allocators give each size of block its own pages, so they touch hundreds of small pages or several
//! huge ones. Here blocks of all sizes are cut one after another, and an ordinary shader fits in one huge page.
//!
//! A freed block goes on the list of its size class, in the thread that frees it. There are no locks, and a thread that
//! ends takes its lists with it.

use libc::{c_int, c_void};
use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::ptr::null_mut;

/// Every block is aligned so, and has one word before it: its size with that word, or else [`INSIDE`] and an offset.
const ALIGNMENT: usize = 16;
const HEADER: usize = size_of::<usize>();
/// Marks a block that was aligned further, within another.
const INSIDE: usize = 1;

/// Up to here there is a class for each multiple of [`ALIGNMENT`], and from here four for each doubling.
const SMALL: usize = 1 << 10;
/// Small blocks are cut from runs of at least this size.
const RUN: usize = 32 << 10;
/// A block that is larger is a mapping of its own, and goes back to the system.
const LARGEST: usize = 4 << 20;
const CLASSES: usize = class_of(LARGEST).0 + 1;

const HUGE_PAGE: usize = 2 << 20;
/// How much address space is asked for at a time.
const SEGMENT: usize = 64 << 20;

/// The class that holds so many bytes, and the size of its blocks.
#[inline(always)]
const fn class_of(bytes: usize) -> (usize, usize) {
    if bytes <= SMALL {
        return (bytes.div_ceil(ALIGNMENT), bytes.next_multiple_of(ALIGNMENT));
    }
    let doubling = (bytes - 1).ilog2();
    let quarters = ((bytes - 1) >> (doubling - 2)) + 1;
    (SMALL / ALIGNMENT + 4 * (doubling - SMALL.ilog2()) as usize + quarters - 4, quarters << (doubling - 2))
}

unsafe fn header(block: *mut u8) -> *mut usize {
    unsafe { block.sub(HEADER).cast() }
}

/// Memory from which blocks are cut in order.
struct Span {
    next: Cell<*mut u8>,
    left: Cell<usize>,
}

impl Span {
    const fn empty() -> Self {
        Self { next: Cell::new(null_mut()), left: Cell::new(0) }
    }

    /// `first` is where the first block goes, after its header.
    fn reset(&self, first: *mut u8, size: usize) {
        self.next.set(first);
        self.left.set(size);
    }

    #[inline(always)]
    fn cut(&self, size: usize) -> Option<*mut u8> {
        self.left.set(self.left.get().checked_sub(size)?);
        let block = self.next.replace(self.next.get().wrapping_add(size));
        unsafe { header(block).write(size) };
        Some(block)
    }
}

struct Heap {
    /// Each free block begins with the address of the next.
    free: [Cell<*mut u8>; CLASSES],
    run: Span,
    segment: Span,
}

thread_local! {
    static HEAP: Heap = const {
        Heap { free: [const { Cell::new(null_mut()) }; CLASSES], run: Span::empty(), segment: Span::empty() }
    };
}

/// Fresh memory, in huge pages where the system has them.
fn map(size: usize) -> Option<*mut u8> {
    let (access, kind) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
    let start = unsafe { libc::mmap(null_mut(), size, access, kind, -1, 0) };
    (start != libc::MAP_FAILED).then(|| {
        unsafe { libc::madvise(start, size, libc::MADV_HUGEPAGE) };
        start.cast()
    })
}

impl Heap {
    #[inline(always)]
    fn reuse(&self, class: usize) -> Option<*mut u8> {
        let block = self.free[class].get();
        (!block.is_null()).then(|| self.free[class].replace(unsafe { block.cast::<*mut u8>().read() }))
    }

    #[inline(always)]
    fn allocate(&self, bytes: usize) -> *mut u8 {
        let quick = (bytes <= SMALL - HEADER).then(|| class_of(bytes + HEADER));
        let block = quick.and_then(|(class, size)| self.reuse(class).or_else(|| self.run.cut(size)));
        block.or_else(|| self.allocate_slowly(bytes)).unwrap_or(null_mut())
    }

    #[inline(never)]
    fn allocate_slowly(&self, bytes: usize) -> Option<*mut u8> {
        if bytes > LARGEST - HEADER {
            let size = bytes.checked_add(ALIGNMENT)?.checked_next_multiple_of(ALIGNMENT)?;
            let mapping = Span::empty();
            mapping.reset(map(size.checked_add(HEADER)?)?.wrapping_add(ALIGNMENT), size);
            return mapping.cut(size);
        }
        let (class, size) = class_of(bytes + HEADER);
        self.reuse(class).or_else(|| self.run.cut(size)).or_else(|| {
            if size > RUN / 4 {
                return self.cut_from_segment(size);
            }
            // What the front end has freed is thus what the IR is made of.
            let freed = (class_of(RUN).0..CLASSES).find_map(|class| self.reuse(class));
            let run = freed.or_else(|| self.cut_from_segment(RUN))?;
            self.run.reset(run, unsafe { *header(run) });
            self.run.cut(size)
        })
    }

    fn cut_from_segment(&self, size: usize) -> Option<*mut u8> {
        self.segment.cut(size).or_else(|| {
            let start = map(SEGMENT)?;
            let skipped = start.align_offset(HUGE_PAGE) + ALIGNMENT;
            self.segment.reset(start.wrapping_add(skipped), SEGMENT - skipped);
            self.segment.cut(size)
        })
    }

    #[inline(always)]
    unsafe fn release(&self, mut block: *mut u8) {
        unsafe {
            if *header(block) & INSIDE != 0 {
                block = block.sub(*header(block) - INSIDE);
            }
            match *header(block) {
                size @ ..=LARGEST => block.cast::<*mut u8>().write(self.free[class_of(size).0].replace(block)),
                size => _ = libc::munmap(block.sub(ALIGNMENT).cast(), size + HEADER),
            }
        }
    }
}

#[inline(always)]
fn allocate(bytes: usize, alignment: usize) -> *mut u8 {
    if alignment <= ALIGNMENT {
        return HEAP.with(|heap| heap.allocate(bytes));
    }
    let outer = HEAP.with(|heap| heap.allocate(bytes.saturating_add(alignment)));
    let offset = outer.align_offset(alignment);
    if offset > 0 {
        unsafe { header(outer.add(offset)).write(offset + INSIDE) };
    }
    outer.wrapping_add(offset)
}

unsafe fn capacity(block: *mut u8) -> usize {
    match unsafe { *header(block) } {
        word if word & INSIDE == 0 => word - HEADER,
        word => unsafe { capacity(block.sub(word - INSIDE)) - (word - INSIDE) },
    }
}

/// `used` bytes of the block matter.
#[inline(never)]
unsafe fn reallocate(block: *mut u8, used: usize, bytes: usize, alignment: usize) -> *mut u8 {
    if bytes <= unsafe { capacity(block) } {
        return block;
    }
    let larger = allocate(bytes, alignment);
    if !larger.is_null() {
        unsafe { larger.copy_from_nonoverlapping(block, used) };
        HEAP.with(|heap| unsafe { heap.release(block) });
    }
    larger
}

struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        malloc_aligned(layout.align(), layout.size())
    }

    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        unsafe { release(block) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        unsafe { reallocate(block, layout.size(), bytes, layout.align()) }
    }
}

// The optimiser takes a block to have nothing before it, so what touches a header must not be inlined into Rust's
// callers.

#[inline(never)]
fn malloc_aligned(alignment: usize, bytes: usize) -> *mut u8 {
    allocate(bytes, alignment)
}

#[inline(never)]
unsafe fn release(block: *mut u8) {
    HEAP.with(|heap| unsafe { heap.release(block) });
}

// The functions that glibc lets a program replace.

#[unsafe(no_mangle)]
extern "C" fn malloc(bytes: usize) -> *mut c_void {
    allocate(bytes, ALIGNMENT).cast()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn free(block: *mut c_void) {
    if !block.is_null() {
        unsafe { release(block.cast()) }
    }
}

#[unsafe(no_mangle)]
extern "C" fn calloc(count: usize, size: usize) -> *mut c_void {
    let bytes = count.saturating_mul(size);
    let block = malloc_aligned(ALIGNMENT, bytes);
    if !block.is_null() {
        unsafe { block.write_bytes(0, bytes) };
    }
    block.cast()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn realloc(block: *mut c_void, bytes: usize) -> *mut c_void {
    match block.is_null() {
        true => malloc_aligned(ALIGNMENT, bytes).cast(),
        false => unsafe { reallocate(block.cast(), capacity(block.cast()), bytes, ALIGNMENT).cast() },
    }
}

#[unsafe(no_mangle)]
extern "C" fn aligned_alloc(alignment: usize, bytes: usize) -> *mut c_void {
    malloc_aligned(alignment.next_power_of_two(), bytes).cast()
}

#[unsafe(no_mangle)]
extern "C" fn memalign(alignment: usize, bytes: usize) -> *mut c_void {
    aligned_alloc(alignment, bytes)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn posix_memalign(result: *mut *mut c_void, alignment: usize, bytes: usize) -> c_int {
    let block = aligned_alloc(alignment, bytes);
    unsafe { result.write(block) };
    if block.is_null() { libc::ENOMEM } else { 0 }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn malloc_usable_size(block: *mut c_void) -> usize {
    if block.is_null() { 0 } else { unsafe { capacity(block.cast()) } }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_class_has_one_size_which_holds_all_that_map_to_it() {
        let mut previous = class_of(1);
        for bytes in 2..=LARGEST {
            let (class, size) = class_of(bytes);
            assert!(size >= bytes && size.is_multiple_of(ALIGNMENT) && class_of(size) == (class, size));
            assert!((class, size) == previous || class == previous.0 + 1);
            previous = (class, size);
        }
    }

    #[test]
    fn blocks_are_aligned_and_keep_their_contents() {
        let sizes = [0, 1, 8, 9, 1016, 1017, 9000, RUN, 3 * RUN, LARGEST - HEADER, LARGEST - HEADER + 1, 2 * LARGEST];
        let filled =
            |block: *mut u8, bytes, byte| unsafe { std::slice::from_raw_parts(block, bytes) == vec![byte; bytes] };
        // Later rounds are made of what earlier ones freed.
        for alignment in [16, 64, 4096, 16] {
            let make = |(bytes, byte)| {
                let block = allocate(bytes, alignment);
                assert!(block.addr().is_multiple_of(alignment) && unsafe { capacity(block) } >= bytes);
                unsafe { block.write_bytes(byte, capacity(block)) };
                (block, bytes, byte)
            };
            for (block, bytes, byte) in Vec::from_iter(sizes.repeat(4).into_iter().zip(1..).map(make)) {
                let grown = unsafe { reallocate(block, bytes, 2 * bytes + 20, alignment) };
                assert!(grown.addr().is_multiple_of(alignment) && filled(grown, bytes, byte));
                unsafe { release(grown) };
            }
        }
    }

    #[test]
    fn what_cannot_be_had_is_null() {
        assert!(allocate(usize::MAX - 3, 16).is_null() && allocate(usize::MAX / 2, 64).is_null());
    }
}
