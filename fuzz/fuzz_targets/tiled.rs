//! A Tiled map, in XML or JSON.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| multiplane_fuzz::exercise("map.tmx", bytes));
