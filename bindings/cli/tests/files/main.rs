//! Files as people save them, closed pipes and full disks, for every command.

#![cfg(target_os = "linux")]

#[path = "../common/mod.rs"]
mod common;
mod disk;
mod names;
mod saved;
mod uses;
