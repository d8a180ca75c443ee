//! Waiting for what a server does in its own time.

use std::time::{Duration, Instant};

use reqwest::Response;

/// Reads a stream as far as `text`, and returns what it read.
pub async fn read_until(stream: &mut Response, text: &str) -> String {
    let mut seen = String::new();
    while !seen.contains(text) {
        let next = tokio::time::timeout(Duration::from_secs(30), stream.chunk()).await;
        let Ok(Ok(Some(chunk))) = next else {
            panic!("no {text} in {seen}");
        };
        seen += &String::from_utf8_lossy(&chunk);
    }
    seen
}

pub async fn eventually(wanted: &str, is_true: impl AsyncFn() -> bool) {
    let start = Instant::now();
    while !is_true().await {
        assert!(
            start.elapsed() < Duration::from_secs(60),
            "waited in vain for {wanted}"
        );
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
}
