//! The SimpleFIN protocol, versions 1 and 2: <https://www.simplefin.org/protocol.html>.

mod account;
mod connect;
mod fetch;
mod wire;

pub(crate) use fetch::SimpleFin;
