//! `bursar health`, so that the container needs no HTTP client.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::settings::Settings;

/// Longer than the server waits for its database.
const TIMEOUT: Duration = Duration::from_secs(8);

pub fn run(settings: &Settings) -> Result<()> {
    let mut address = settings.address()?;
    if address.ip().is_unspecified() {
        address.set_ip(match address {
            SocketAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
            SocketAddr::V6(_) => Ipv6Addr::LOCALHOST.into(),
        });
    }
    let response =
        request_health(address).with_context(|| format!("no server answers at {address}"))?;
    let status = response.split(' ').nth(1).unwrap_or_default();
    let body = response.lines().last().unwrap_or_default();
    ensure!(
        status == "200",
        "the server at {address} answered {status}: {body}"
    );
    println!("{body}");
    Ok(())
}

/// The whole HTTP response, which begins like `HTTP/1.0 200 OK`.
fn request_health(address: SocketAddr) -> std::io::Result<String> {
    let mut stream = TcpStream::connect_timeout(&address, TIMEOUT)?;
    stream.set_read_timeout(Some(TIMEOUT))?;
    stream.write_all(b"GET /healthz HTTP/1.0\r\nHost: localhost\r\n\r\n")?;
    let mut response = String::new();
    stream.read_to_string(&mut response)?;
    Ok(response)
}
