//! Clocks and gauges.

use std::process::Stdio;
use std::time::{Duration, Instant};

use reqwest::Response;

use crate::support::{Install, Server};

pub async fn timed<T>(work: impl Future<Output = T>) -> (f64, T) {
    let start = Instant::now();
    let result = work.await;
    (start.elapsed().as_secs_f64() * 1000.0, result)
}

pub fn middle(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// The median time in milliseconds.
pub async fn median<T>(runs: usize, work: impl AsyncFn() -> T) -> f64 {
    let mut samples = Vec::new();
    for _ in 0..runs {
        samples.push(timed(work()).await.0);
    }
    middle(samples)
}

/// The whole body of a request that must succeed.
pub async fn body(response: Response) -> String {
    let (status, url) = (response.status(), response.url().clone());
    let text = response.text().await.unwrap();
    assert!(status.is_success(), "{url} gave {status}: {text}");
    text
}

/// `VmRSS` or `VmHWM`, in MiB.
pub fn memory_of(process: u32, gauge: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes = status
        .lines()
        .find(|line| line.starts_with(gauge))?
        .split_whitespace()
        .nth(1)?;
    Some(kibibytes.parse::<f64>().ok()? / 1024.0)
}

pub fn memory(server: &Server, gauge: &str) -> f64 {
    memory_of(server.process.id().unwrap(), gauge).unwrap()
}

/// User and system time so far, in milliseconds. It moves in steps of ten.
pub fn cpu(server: &Server) -> f64 {
    let stat =
        std::fs::read_to_string(format!("/proc/{}/stat", server.process.id().unwrap())).unwrap();
    stat.split(' ')
        .skip(13)
        .take(2)
        .map(|ticks| ticks.parse::<f64>().unwrap() * 10.0)
        .sum()
}

/// A command's time in milliseconds, and its peak memory in MiB.
pub async fn command(install: &Install, arguments: &[&str]) -> (f64, f64) {
    let (time, peak) = timed(async {
        let mut child = install
            .command(arguments)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let (id, mut peak) = (child.id().unwrap(), 0.0);
        loop {
            if let Ok(status) = tokio::time::timeout(Duration::from_millis(3), child.wait()).await {
                assert!(status.unwrap().success(), "bursar {arguments:?} failed");
                return peak;
            }
            peak = memory_of(id, "VmHWM").unwrap_or(peak);
        }
    })
    .await;
    (time, peak)
}

/// About three digits.
pub fn figure(value: f64) -> String {
    format!("{value:.0$}", usize::from(value < 100.0))
}

pub fn heading(title: &str, columns: &[&str]) {
    println!(
        "\n## {title}\n\n| {} |\n|{}",
        columns.join(" | "),
        "---|".repeat(columns.len())
    );
}
