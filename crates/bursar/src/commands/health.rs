//! `bursar health`, so that the container needs no HTTP client.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::Settings;

/// Longer than the server waits for its database.
const PATIENCE: Duration = Duration::from_secs(8);

pub fn run(settings: &Settings) -> Result<()> {
    let mut address = settings.address()?;
    if address.ip().is_unspecified() {
        address.set_ip(match address {
            SocketAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
            SocketAddr::V6(_) => Ipv6Addr::LOCALHOST.into(),
        });
    }
    let answer = ask(address).with_context(|| format!("no server answers at {address}"))?;
    let status = answer.split(' ').nth(1).unwrap_or_default();
    let body = answer.lines().last().unwrap_or_default();
    ensure!(
        status == "200",
        "the server at {address} answered {status}: {body}"
    );
    println!("{body}");
    Ok(())
}

fn ask(address: SocketAddr) -> std::io::Result<String> {
    let (mut stream, mut answer) = (
        TcpStream::connect_timeout(&address, PATIENCE)?,
        String::new(),
    );
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.write_all(b"GET /healthz HTTP/1.0\r\nHost: localhost\r\n\r\n")?;
    stream.read_to_string(&mut answer)?;
    Ok(answer)
}
