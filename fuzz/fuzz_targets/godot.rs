//! A Godot scene.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| multiplane_fuzz::exercise("scene.tscn", bytes));
