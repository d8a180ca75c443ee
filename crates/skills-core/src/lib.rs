//! Parse, validate, hash, pack and unpack Agent Skills.
