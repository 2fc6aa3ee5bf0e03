//! Which threads give way when every core is busy.

/// Makes this thread so much nicer than the process, for good. Only Linux has one for each thread.
#[cfg(target_os = "linux")]
pub fn give_way(niceness: i32) {
    use rustix::process::{getpid, getpriority_process, setpriority_process};

    // If either is refused, the thread stays as it is.
    if let Ok(own) = getpriority_process(Some(getpid())) {
        let _ = setpriority_process(None, own + niceness);
    }
}

#[cfg(not(target_os = "linux"))]
pub fn give_way(_: i32) {}
