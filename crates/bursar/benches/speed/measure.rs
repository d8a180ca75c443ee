//! Clocks and gauges.

use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::support::{Install, Server};

/// How often a command's memory is read while it runs.
const MEMORY_POLL: Duration = Duration::from_millis(3);
/// In `/proc/PID/stat`, user time and then system time follow this many fields.
const FIELDS_BEFORE_CPU_TIMES: usize = 13;
const MS_PER_TICK: f64 = 10.0;

pub struct Timed<T> {
    pub ms: f64,
    pub value: T,
}

pub async fn timed<T>(work: impl Future<Output = T>) -> Timed<T> {
    let start = Instant::now();
    let value = work.await;
    let ms = start.elapsed().as_secs_f64() * 1000.0;
    Timed { ms, value }
}

pub async fn time_ms(work: impl Future) -> f64 {
    timed(work).await.ms
}

pub async fn median_ms<T>(runs: usize, work: impl AsyncFn() -> T) -> f64 {
    let mut samples = Vec::new();
    for _ in 0..runs {
        samples.push(time_ms(work()).await);
    }
    median(samples)
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

pub fn largest(samples: &[f64]) -> f64 {
    samples.iter().copied().fold(0.0, f64::max)
}

/// The server's resident memory now.
pub fn memory_mib(server: &Server) -> f64 {
    read_gauge_mib(server.process.id().unwrap(), "VmRSS").unwrap()
}

/// `None` once the process has ended.
fn read_gauge_mib(process_id: u32, gauge: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process_id}/status")).ok()?;
    let line = status.lines().find(|line| line.starts_with(gauge))?;
    let kibibytes: f64 = line.split_whitespace().nth(1)?.parse().ok()?;
    Some(kibibytes / 1024.0)
}

/// The server's user and system time so far. It moves a whole tick at a time.
pub fn cpu_ms(server: &Server) -> f64 {
    let process_id = server.process.id().unwrap();
    let stat = std::fs::read_to_string(format!("/proc/{process_id}/stat")).unwrap();
    stat.split(' ')
        .skip(FIELDS_BEFORE_CPU_TIMES)
        .take(2)
        .map(|ticks| ticks.parse::<f64>().unwrap() * MS_PER_TICK)
        .sum()
}

pub async fn database_kb(install: &Install) -> f64 {
    let store = install.open_store().await;
    let query = if store.is_shared() {
        "SELECT CAST(SUM(pg_total_relation_size(relid)) AS BIGINT) FROM pg_stat_user_tables \
         WHERE schemaname = current_schema()"
    } else {
        "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    };
    let bytes: i64 = sqlx::query_scalar(query)
        .fetch_one(store.reader())
        .await
        .unwrap();
    bytes as f64 / 1000.0
}

pub struct CommandCost {
    pub ms: f64,
    pub peak_mib: f64,
}

/// Runs a command that must succeed.
pub async fn command_cost(install: &Install, arguments: &[&str]) -> CommandCost {
    let run = timed(run_for_peak_mib(install, arguments)).await;
    CommandCost {
        ms: run.ms,
        peak_mib: run.value,
    }
}

/// Runs `bursar import` on a file of this name and content.
pub async fn import_cost(install: &Install, name: &str, content: Vec<u8>) -> CommandCost {
    let file = install.write(name, content);
    let arguments = ["import", file.to_str().unwrap(), "--account", "Checking"];
    command_cost(install, &arguments).await
}

async fn run_for_peak_mib(install: &Install, arguments: &[&str]) -> f64 {
    let mut child = install
        .command(arguments)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let process_id = child.id().unwrap();
    let mut peak = 0.0;
    loop {
        if let Ok(status) = tokio::time::timeout(MEMORY_POLL, child.wait()).await {
            assert!(status.unwrap().success(), "bursar {arguments:?} failed");
            return peak;
        }
        peak = read_gauge_mib(process_id, "VmHWM").unwrap_or(peak);
    }
}
