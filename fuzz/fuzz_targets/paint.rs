//! A paint file, which is told by its content.
#![no_main]

use multiplane_fuzz::{open, write};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(open(&mut Default::default(), write("art.ora", bytes))));
