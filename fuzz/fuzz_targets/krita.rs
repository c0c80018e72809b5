//! A Krita file's `maindoc.xml`, a zero byte, and the file of its layer `a`. The archive is made here, since no mutation
//! would keep its checksums right.
#![no_main]

use std::io::{Cursor, Write};

use multiplane_fuzz::{open, write};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in ["maindoc.xml", "art/layers/a"].into_iter().zip(bytes.splitn(2, |&byte| byte == 0)) {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content).unwrap();
    }
    drop(open(&mut Default::default(), write("art.kra", &archive.finish().unwrap().into_inner())));
});
