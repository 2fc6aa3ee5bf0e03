//! Threads that take jobs in turn.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread::Builder;

use tokio::runtime::Handle;
use tokio::sync::oneshot;

use crate::budget::give_way;

/// Many times what the deepest macros and brackets take. Only the pages that are used cost memory.
const STACK_BYTES: usize = 16 << 20;

type Job = Box<dyn FnOnce() + Send>;

/// Unlike tokio's blocking threads, these can have a priority of their own.
pub struct Workers {
    count: usize,
    niceness: i32,
    /// The threads start with the first job, and end with this.
    queue: OnceLock<Sender<Job>>,
}

impl Workers {
    pub fn new(count: usize, niceness: i32) -> Self {
        Self { count, niceness, queue: OnceLock::new() }
    }

    /// `None` if the job panicked.
    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Option<T> {
        let (sender, result) = oneshot::channel();
        let queue = self.queue.get_or_init(|| self.start());
        queue.send(Box::new(move || drop(sender.send(job())))).ok()?;
        result.await.ok()
    }

    fn start(&self) -> Sender<Job> {
        let (queue, jobs) = channel();
        let (jobs, niceness) = (Arc::new(Mutex::new(jobs)), self.niceness);
        for _ in 0..self.count {
            let (jobs, runtime) = (Arc::clone(&jobs), Handle::current());
            let work = move || {
                give_way(niceness);
                let _entered = runtime.enter();
                while let Some(job) = next(&jobs) {
                    let _ = catch_unwind(AssertUnwindSafe(job));
                }
            };
            Builder::new().stack_size(STACK_BYTES).spawn(work).expect("a thread can be started");
        }
        queue
    }
}

fn next(jobs: &Mutex<Receiver<Job>>) -> Option<Job> {
    jobs.lock().unwrap_or_else(PoisonError::into_inner).recv().ok()
}
