//! The bytes of a bank file, read into rows and problems.
