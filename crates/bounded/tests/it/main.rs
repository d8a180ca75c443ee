//! A child answers, or is ended and says why.

use std::hint::black_box;
use std::time::Duration;

use bounded::{Child, Failure, Job, Limits, block_on, run};

const ROOMY: Limits = Limits {
    memory_bytes: 128 << 20,
    // Only a hang reaches it.
    time: Duration::from_secs(120),
};

const REVERSE: Job = Job {
    name: "reverse",
    work: |parent| {
        let mut message = parent.receive()?;
        message.reverse();
        parent.send(&message)
    },
};
const SPIN: Job = Job {
    name: "spin",
    work: |parent| {
        parent.send(std::process::id().to_string().as_bytes())?;
        loop {
            std::hint::spin_loop();
        }
    },
};
const HOARD: Job = Job {
    name: "hoard",
    work: |parent| {
        let mib = parent.receive()?[0];
        let hoard: Vec<_> = (0..mib).map(|_| vec![1_u8; 1 << 20]).collect();
        black_box(hoard);
        parent.send(b"kept")
    },
};
const WRITE: Job = Job {
    name: "write",
    work: |parent| {
        std::fs::write(&*String::from_utf8_lossy(&parent.receive()?), "private")?;
        parent.send(b"written")
    },
};
const PANIC: Job = Job {
    name: "panic",
    work: |_| panic!("as a parser might"),
};

/// Not a test: child processes start here.
#[test]
fn bounded_child() {
    bounded::serve_if_child(&[REVERSE, SPIN, HOARD, WRITE, PANIC]);
}

#[tokio::test]
async fn any_bytes_go_in_and_come_out() {
    for length in [0, 1, 1_000_000] {
        let input: Vec<u8> = (0..=255).cycle().take(length).collect();
        let output = run(&REVERSE, ROOMY, &input).await.unwrap();
        assert!(output.iter().eq(input.iter().rev()));
    }
    let blocking = block_on(run(&REVERSE, ROOMY, b"ab")).unwrap();
    assert_eq!(blocking.unwrap(), b"ba");
}

#[tokio::test]
async fn a_job_that_never_yields_is_ended_on_time() {
    let limits = Limits {
        time: Duration::from_millis(200),
        ..ROOMY
    };
    let waiting = async {
        let mut child = Child::start(&SPIN, limits).await?;
        child.receive().await?;
        child.receive().await
    };
    assert!(matches!(waiting.await, Err(Failure::TimedOut)));
}

#[tokio::test]
async fn a_panic_is_a_failure_and_not_a_wait() {
    let outcome = run(&PANIC, ROOMY, b"").await;
    assert!(matches!(outcome, Err(Failure::Broken(_))), "{outcome:?}");
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_job_gets_its_memory_and_no_more() {
    assert_eq!(run(&HOARD, ROOMY, &[64]).await.unwrap(), b"kept");
    let outcome = run(&HOARD, ROOMY, &[200]).await;
    assert!(matches!(outcome, Err(Failure::OutOfMemory)), "{outcome:?}");
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_job_can_put_nothing_in_a_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().to_str().unwrap();
    assert!(run(&WRITE, ROOMY, path.as_bytes()).await.is_err());
    assert_eq!(std::fs::read(path).unwrap(), b"");
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn dropping_a_child_kills_it() {
    let mut child = Child::start(&SPIN, ROOMY).await.unwrap();
    let id = String::from_utf8(child.receive().await.unwrap()).unwrap();
    let process = std::path::Path::new("/proc").join(id);
    assert!(process.exists());
    drop(child);
    let gone = async {
        while process.exists() {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    tokio::time::timeout(ROOMY.time, gone).await.unwrap();
}
