//! Work on a schedule. Each run is claimed in the database, so it happens once among any number
//! of servers, and once after downtime however often it was due.

use std::fmt::Display;
use std::time::Duration;

use futures::future::BoxFuture;

use crate::pool::Store;

const CHECK_INTERVAL: Duration = Duration::from_secs(60);

pub struct Job {
    /// Its key in the database.
    name: &'static str,
    interval: Duration,
    run: Box<dyn Fn() -> BoxFuture<'static, ()> + Send + Sync>,
}

impl Job {
    /// A run that fails is logged, and the next one comes when it is due.
    pub fn new<Running, Failure>(
        name: &'static str,
        interval: Duration,
        work: impl Fn() -> Running + Send + Sync + 'static,
    ) -> Self
    where
        Running: Future<Output = Result<(), Failure>> + Send + 'static,
        Failure: Display,
    {
        let run = move || -> BoxFuture<'static, ()> {
            let running = work();
            Box::pin(async move {
                if let Err(error) = running.await {
                    tracing::warn!(%error, job = name, "a job failed");
                }
            })
        };
        Self {
            name,
            interval,
            run: Box::new(run),
        }
    }
}

impl Store {
    /// Runs the jobs whenever they are due. It never returns.
    pub async fn run_jobs(self, jobs: Vec<Job>) {
        loop {
            if let Err(error) = self.run_due_jobs(&jobs).await {
                tracing::warn!(%error, "could not check which jobs are due");
            }
            tokio::time::sleep(CHECK_INTERVAL).await;
        }
    }

    /// Runs those that are due now, one after another.
    pub async fn run_due_jobs(&self, jobs: &[Job]) -> sqlx::Result<()> {
        for job in jobs {
            if self.claim(job).await? {
                (job.run)().await;
            }
        }
        Ok(())
    }

    /// A job that is due more than one interval from now was claimed by a clock that ran ahead.
    /// Twice the interval leaves room for servers whose clocks differ a little.
    async fn claim(&self, job: &Job) -> sqlx::Result<bool> {
        let now = self.clock.now_ms();
        let interval = job.interval.as_millis() as i64;
        let claimed = sqlx::query(
            "INSERT INTO jobs (name, due_at) VALUES ($1, $2) \
             ON CONFLICT (name) DO UPDATE SET due_at = $2 WHERE jobs.due_at <= $3 OR jobs.due_at > $4",
        )
        .bind(job.name)
        .bind(now + interval)
        .bind(now)
        .bind(now + 2 * interval)
        .execute(self.writer())
        .await?;
        Ok(claimed.rows_affected() > 0)
    }
}
