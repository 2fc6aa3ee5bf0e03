//! Which threads give way when every core is busy.

/// Makes this thread so much nicer than the process, for good. Only Linux has one for each thread.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "the standard library has no way to ask")]
pub fn give_way(niceness: i32) {
    // SAFETY: both take plain numbers. If they are refused, the thread stays as it is.
    unsafe {
        let own = libc::getpriority(libc::PRIO_PROCESS, std::process::id());
        libc::setpriority(libc::PRIO_PROCESS, 0, own + niceness);
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn give_way(_: i32) {}
