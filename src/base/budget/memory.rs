//! The bytes that each thread has allocated and not yet freed.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static HELD: Cell<usize> = const { Cell::new(0) };
}

/// The system's allocator with a count. In a program that has another, only steps are bounded.
pub struct CountingAllocator;

#[cfg(test)]
#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

#[inline]
pub fn held() -> usize {
    HELD.get()
}

pub fn forget_held() {
    HELD.set(0);
}

/// Left alone, glibc keeps the peak of every thread that has ever run a large job. Under load the
/// bot then takes 1.4 times the memory, and with mimalloc in its place 1.7 times.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "glibc has no other way to be told")]
pub fn return_freed_memory() {
    use libc::{M_ARENA_MAX, M_MMAP_THRESHOLD, M_TRIM_THRESHOLD, mallopt};
    let arenas = std::thread::available_parallelism().map_or(2, |it| it.get().max(2) as i32);
    for (setting, value) in
        [(M_MMAP_THRESHOLD, 2 << 20), (M_TRIM_THRESHOLD, 8 << 20), (M_ARENA_MAX, arenas)]
    {
        // SAFETY: it takes plain numbers, and is called before there is a second thread.
        unsafe { mallopt(setting, value) };
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn return_freed_memory() {}

/// Stops at 0, so that freeing what another thread made earns nothing.
#[inline]
fn count(freed: usize, taken: usize) {
    HELD.set(HELD.get().saturating_sub(freed).saturating_add(taken));
}

#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
// SAFETY: every call goes to `System` as it came, and counting neither allocates nor panics.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        // SAFETY: the caller's promises are those that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        // SAFETY: as above.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(layout.size(), size);
        // SAFETY: as above.
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(layout.size(), 0);
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}
