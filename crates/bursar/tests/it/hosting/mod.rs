//! What makes Bursar safe to host: sign-in, privacy, several servers and backups.

mod backups;
mod browser_hostile_text;
mod cable;
mod crashes;
mod household;
mod nginx;
mod packaging;
mod privacy;
mod released_formats;
mod servers;
mod sign_in;
mod upgrades;
