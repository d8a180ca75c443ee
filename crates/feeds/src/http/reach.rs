//! Which addresses may be called. A setup token names its own server, so it could otherwise aim
//! this one at the network that it stands in.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use store::User;
use url::{Host, Url};

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Public,
    /// Also private and loopback addresses: for the server's owner, and its settings.
    Private,
}

enum Scope {
    Public,
    Private,
    /// No bank is there. Clouds keep their machines' credentials at such addresses.
    Reserved,
}

impl Reach {
    pub(crate) fn of(user: &User) -> Self {
        if user.is_owner() {
            Self::Private
        } else {
            Self::Public
        }
    }

    pub fn allows(self, address: IpAddr) -> bool {
        let scope = match address {
            IpAddr::V4(address) => scope_of_v4(address),
            IpAddr::V6(address) => scope_of_v6(address),
        };
        match scope {
            Scope::Public => true,
            Scope::Private => self == Self::Private,
            Scope::Reserved => false,
        }
    }

    /// A host's name is checked again, by [`allows`](Self::allows), whenever it is resolved.
    pub fn check(self, url: &Url) -> Result<()> {
        let address: Option<IpAddr> = match url.host() {
            Some(Host::Ipv4(address)) => Some(address.into()),
            Some(Host::Ipv6(address)) => Some(address.into()),
            Some(Host::Domain("localhost")) => Some(Ipv4Addr::LOCALHOST.into()),
            Some(Host::Domain(_)) | None => None,
        };
        if address.is_some_and(|address| !self.allows(address)) {
            return Err(out_of_reach());
        }
        let is_loopback = address.is_some_and(|address| address.is_loopback());
        match url.scheme() {
            "https" => Ok(()),
            "http" if is_loopback => Ok(()),
            _ => Err(Error::refused(
                "That address does not use HTTPS, so Bursar will not call it.",
            )),
        }
    }
}

pub(super) fn out_of_reach() -> Error {
    Error::refused(
        "That address is not on the public internet, so Bursar will not call it. Only the \
         server's owner can use one in a private network.",
    )
}

fn scope_of_v4(address: Ipv4Addr) -> Scope {
    match address.octets() {
        [0, ..] | [169, 254, ..] | [192, 0, 0, _] | [224..=255, ..] => Scope::Reserved,
        [10 | 127, ..]
        | [100, 64..=127, ..]
        | [172, 16..=31, ..]
        | [192, 168, ..]
        | [198, 18 | 19, ..] => Scope::Private,
        _ => Scope::Public,
    }
}

fn scope_of_v6(address: Ipv6Addr) -> Scope {
    let as_v4 = |high: u16, low: u16| Ipv4Addr::from(u32::from(high) << 16 | u32::from(low));
    match address.segments() {
        // Mapped, NAT64 and 6to4 addresses each stand for an IPv4 one.
        [0, 0, 0, 0, 0, 0xffff, high, low]
        | [0x64, 0xff9b, 0, 0, 0, 0, high, low]
        | [0x2002, high, low, ..] => scope_of_v4(as_v4(high, low)),
        [0, 0, 0, 0, 0, 0, 0, 1] | [0xfc00..=0xfdff, ..] => Scope::Private,
        [0x2000..=0x3fff, ..] => Scope::Public,
        _ => Scope::Reserved,
    }
}
