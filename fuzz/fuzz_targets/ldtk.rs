//! An LDtk project.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| multiplane_fuzz::exercise("world.ldtk", bytes));
