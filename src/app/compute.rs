//! Running a command's work on the job threads, within its budget.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::jobs::Crew;
use super::reply::Audience;
use super::{Call, Error, Progress, Result};
use crate::base::budget::{Budget, Spent};

/// What work may spend in the quick lane.
const TRIAL: Budget = Budget { steps: 30_000_000, bytes: 12 << 20, is_trial: true };

impl Call {
    /// Computes something within the command's budget.
    ///
    /// Nothing guesses how much work it is. It is tried in the quick lane, and if it spends too
    /// much there it starts again in the slow one.
    pub async fn compute<T: Send + 'static>(
        &self,
        job: impl Fn() -> T + Send + Sync + 'static,
    ) -> Result<T> {
        let job = Arc::new(job);
        let jobs = &self.app.jobs;
        if !self.caller.limits.is_alone() {
            let job = Arc::clone(&job);
            if let Ok(result) = self.run_in(&jobs.quick, TRIAL, move || job()).await? {
                return Ok(result);
            }
        }
        Ok(self.run_in(self.slow_crew(), self.caller.limits.budget, move || job()).await??)
    }

    /// Computes something that is known to take seconds, or answers "busy".
    ///
    /// The front end now promises `audience` a reply, so check the input first.
    pub async fn long<T: Send + 'static>(
        &self,
        audience: Audience,
        job: impl FnOnce(&Progress) -> T + Send + 'static,
    ) -> Result<T> {
        let jobs = &self.app.jobs;
        let progress = self.progress.clone();
        let _admitted = jobs.long.try_enter(&self.caller)?;
        self.promise(audience);
        Ok(self
            .run_in(self.slow_crew(), self.caller.limits.budget, move || job(&progress))
            .await??)
    }

    fn slow_crew(&self) -> &Crew {
        if self.caller.limits.is_alone() { &self.app.jobs.alone } else { &self.app.jobs.slow }
    }

    async fn run_in<T: Send + 'static>(
        &self,
        crew: &Crew,
        most: Budget,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<std::result::Result<T, Spent>> {
        let is_under_way = self.has_computed.swap(true, Ordering::Relaxed);
        let ticket = crew.lane.enter(&self.caller, is_under_way).await?;
        let left =
            self.caller.limits.budget.steps.saturating_sub(self.steps.load(Ordering::Relaxed));
        let budget = Budget { steps: most.steps.min(left), ..most };
        // The thread holds the ticket, since it runs on even if no one is waiting for it any more.
        let job = move || {
            let _held = ticket;
            budget.run(job)
        };
        // A panic's message may quote a person's text; the panic hook has logged its place.
        let (outcome, steps) =
            crew.spawn(job).await.map_err(|_| Error::internal("a job panicked"))?;
        self.steps.fetch_add(steps, Ordering::Relaxed);
        Ok(outcome)
    }
}

impl From<Spent> for Error {
    fn from(spent: Spent) -> Self {
        let what = if spent == Spent::Steps { "work" } else { "memory" };
        Self::input(format!(
            "That takes more {what} than one command may have, so nothing was changed. Ask for \
             less at a time."
        ))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;
    use crate::app::{App, Caller, Limits};
    use crate::base::budget::spend;
    use crate::base::ids::Realm;

    fn call() -> Call {
        let caller = Caller { limits: Limits::CHAT, ..Caller::host(Realm::Local, None) };
        Call::new(Arc::new(App::without_database()), caller)
    }

    #[tokio::test]
    async fn quick_work_passes_work_that_turned_out_slow() {
        let call = call();
        let meeting = Arc::new(Barrier::new(2));
        let meet = |steps| {
            let meeting = Arc::clone(&meeting);
            call.compute(move || (spend(steps), meeting.wait()))
        };
        // Neither can end until both are running, and a person has one place in each lane.
        let (slow, quick) = tokio::join!(biased; meet(TRIAL.steps as usize + 1), meet(1));
        assert!(slow.is_ok() && quick.is_ok());
    }

    #[tokio::test]
    async fn the_jobs_of_one_command_share_its_budget() {
        let call = call();
        let half = Limits::CHAT.budget.steps as usize / 2;
        assert!(call.compute(move || spend(half)).await.is_ok());
        assert!(call.long(Audience::Private, move |_| spend(half)).await.is_ok());
        assert!(matches!(call.compute(|| spend(1)).await, Err(Error::Refused(_))));
    }

    #[tokio::test]
    async fn a_panic_is_an_error_and_frees_its_place() {
        let call = call();
        let outcome = call.long::<()>(Audience::Private, |_| panic!("private")).await;
        assert_eq!(outcome.unwrap_err().to_string(), "a job panicked");
        assert!(call.long(Audience::Private, |_| ()).await.is_ok());
    }
}
