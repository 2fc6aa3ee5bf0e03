//! The `oddtome` program.

use oddtome::internal::CountingAllocator;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

fn main() -> std::process::ExitCode {
    oddtome::internal::main()
}
