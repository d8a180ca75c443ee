//! Encrypts the keys and tokens that users store.

use std::str::FromStr;

use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};

const NONCE_BYTES: usize = 24;

/// Parsed from 64 hex digits.
#[derive(Clone)]
pub struct SecretKey(XChaCha20Poly1305);

impl FromStr for SecretKey {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut key = [0; 32];
        hex::decode_to_slice(text.trim(), &mut key)
            .map_err(|_| "the secret key must be 64 hex digits")?;
        Ok(Self(XChaCha20Poly1305::new(&key.into())))
    }
}

impl SecretKey {
    pub fn random() -> Self {
        crate::ids::random_id::<32>()
            .parse()
            .expect("32 bytes make 64 hex digits")
    }

    /// The result opens only for the same `purpose`, so it is useless in another row.
    pub fn seal(&self, secret: &str, purpose: &str) -> Vec<u8> {
        let mut nonce = [0; NONCE_BYTES];
        getrandom::fill(&mut nonce).expect("the operating system has a random source");
        let payload = Payload {
            msg: secret.as_bytes(),
            aad: purpose.as_bytes(),
        };
        let encrypted = self
            .0
            .encrypt(&nonce.into(), payload)
            .expect("a key is short enough to encrypt");
        [nonce.as_slice(), &encrypted].concat()
    }

    /// `None` if it was sealed with another key, or for another purpose.
    pub fn open(&self, sealed: &[u8], purpose: &str) -> Option<String> {
        let (nonce, encrypted) = sealed.split_first_chunk::<NONCE_BYTES>()?;
        let payload = Payload {
            msg: encrypted,
            aad: purpose.as_bytes(),
        };
        let secret = self.0.decrypt(&(*nonce).into(), payload).ok()?;
        String::from_utf8(secret).ok()
    }
}
