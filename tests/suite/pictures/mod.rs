//! What the GPU draws.
//!
//! No picture is stored. Each is compared with a plain CPU compositor, with the same scene spelled out
//! by hand, or with a formula. A test that cannot draw fails.

mod actions;
mod art;
mod colors;
mod compare;
mod compositor;
mod concealing;
mod corners;
mod costs;
mod depth;
mod depth_ranges;
mod draw;
mod formats;
mod kept_frames;
mod magnification;
mod memory;
mod pixel_art;
mod precision;
mod random;
mod repeats;
mod shaders;
mod shrinking;
mod sketch;
mod structure;
mod text;
