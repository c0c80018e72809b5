//! The real window, under Xvfb.
//!
//! Each test has a server of its own. None asserts on speed: they wait for what should come to be.

#![cfg(target_os = "linux")]

mod broken_files;
mod canvas;
mod desktop;
mod driver;
mod faulty_driver;
mod files;
mod imports;
mod inspector;
mod layers;
mod life;
mod markers;
mod opening;
mod recovery;
mod saves;
mod scrolling;
mod showing;
mod studio;
mod zooming;
