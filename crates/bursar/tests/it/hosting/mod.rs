//! What makes Bursar safe to host: sign-in, privacy, several servers and backups.

mod accounts;
mod backups;
mod browser_hostile_text;
mod cable;
mod connections;
mod crashes;
mod household;
mod interruptions;
mod nginx;
mod packaging;
mod privacy;
mod released_formats;
mod servers;
mod sharing;
mod sign_in;
mod upgrades;
mod wrong_folder;
