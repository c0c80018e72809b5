//! `record`.

mod depth;
mod formats;
mod routes;

use std::{
    collections::HashSet,
    fs,
    io::Cursor,
    process::{Child, Command, Stdio},
};

use image::{
    AnimationDecoder, Frame, RgbaImage,
    codecs::{gif::GifDecoder, png::PngDecoder},
};

use crate::support::Folder;

const WIDTH: u32 = 200;

/// Each layer is a strip of 10 px with one mark in each period, so that a frame tells where it is.
fn strips(layers: &[(u32, &str)], camera: &str) -> Folder {
    let layer = |(row, (period, fields)): (usize, &(u32, &str))| {
        let mark = format!(r##"(fill: "#ff{:02x}00", size: (4, 10), position: (20, 0))"##, row * 20);
        format!("(name: \"row{row}\", size: ({period}, 10), offset: (0, {}), {fields}, children: [{mark}]),", row * 10)
    };
    let list: String = layers.iter().enumerate().map(layer).collect();
    Folder::with_scene(&format!(
        "(design_size: ({WIDTH}, {}), camera: ({camera}), children: [(layers: [{list}])])",
        layers.len() * 10
    ))
}

/// Returns the notes.
fn record(folder: &Folder, args: &[&str]) -> String {
    let output = folder.run(&[&["record", "scene.ron", "-o"], args].concat());
    let notes = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{notes}");
    notes
}

fn decode(folder: &Folder, name: &str) -> Vec<Frame> {
    let bytes = Cursor::new(fs::read(folder.path(name)).unwrap());
    let frames = match name.ends_with(".gif") {
        true => GifDecoder::new(bytes).unwrap().into_frames(),
        false => PngDecoder::new(bytes).unwrap().apng().unwrap().into_frames(),
    };
    frames.collect_frames().unwrap()
}

/// How far a strip moves left from each frame to the next, and from the last to the first.
fn steps(frames: &[Frame], row: usize, period: u32) -> Vec<i32> {
    let place = |picture: &RgbaImage| {
        let is_marked = |x: u32| picture[(x, picture.height() - 5 - 10 * row as u32)][0] == 255;
        (1..WIDTH).find(|&x| is_marked(x) && !is_marked(x - 1)).unwrap() as i32
    };
    let (places, period) = (frames.iter().map(|frame| place(frame.buffer())).collect::<Vec<_>>(), period as i32);
    let pairs = places.iter().zip(places.iter().cycle().skip(1));
    pairs.map(|(now, next)| (now - next + period / 2).rem_euclid(period) - period / 2).collect()
}

fn files(folder: &Folder) -> Vec<String> {
    let names = fs::read_dir(folder.path("")).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = names.collect();
    names.sort();
    names
}

/// Returns once the recorder has made a file.
fn start_writing(folder: &Folder, mut command: Command) -> Child {
    let before = files(folder);
    let mut recorder = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while files(folder) == before {
        assert!(recorder.try_wait().unwrap().is_none());
    }
    recorder
}

fn send(signal: &str, process: &Child) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {}", process.id())]).status().unwrap().success());
}

#[test]
fn a_loop_that_closes_as_it_is_gets_no_nudge() {
    let folder = strips(&[(100, "repeat: X, ratio: 0.25"), (150, "repeat: X, ratio: 0.75"), (100, "repeat: X")], "");
    let notes = record(&folder, &["loop.apng", "--duration", "2", "--fps", "20"]);
    assert_eq!(notes, "note: the camera goes from 0,0 to 400,0 in 2 s\n");
    let frames = decode(&folder, "loop.apng");
    assert_eq!(steps(&frames, 2, 100), [10; 40]);
    assert!(*frames[7].buffer() == folder.render(&["--camera", "70,0"]));
    record(&folder, &["back.apng", "--speed", "-200", "--fps", "20"]);
    assert_eq!(steps(&decode(&folder, "back.apng"), 2, 100), [-10; 40]);
}

#[test]
fn a_scene_that_cannot_loop_sweeps_its_bounds_eased() {
    let bounds = "min: (-150, 0), max: (10, 0)";
    let ending = strips(&[(100, "repeat: X, ratio: 0.5, autoscroll: (1, 0)"), (1000, "ratio: 1")], bounds);
    let odd = strips(&[(100, "repeat: X, ratio: 0.0137"), (190, "repeat: X")], bounds);
    for (folder, flags, period) in [(ending, &[][..], 1000), (odd, &["--exact"], 190)] {
        let notes = record(&folder, &[&["sweep.gif", "--duration", "4"], flags].concat());
        assert!(notes.contains("sweeps from -150,0 to 10,0 and back") && !notes.contains("nudged"), "{notes}");
        let frames = decode(&folder, "sweep.gif");
        let steps = steps(&frames, 1, period);
        assert_eq!(
            (steps[..50].iter().sum::<i32>(), steps[50..].iter().sum::<i32>(), steps[0], steps[99]),
            (160, -160, 0, 0)
        );
        assert!(frames[20].buffer().rows().take(10).flatten().eq(frames[80].buffer().rows().take(10).flatten()));
    }
}

#[test]
fn actions_play_whole_cycles_if_that_is_a_small_change_and_otherwise_dissolve() {
    let actions = [
        ("Forever(RotateBy(0.26, 90))", "nudged `#0`: a cycle of 1.04 s to 1 s"),
        ("Sequence([FadeTo(1, 0.5), Forever(PingPong(ScaleTo(0.95, 2)))])", "nudged `#0`: a cycle of 1.9 s to 2 s"),
        ("Forever(RotateBy(0.7, 90))", "dissolves"),
        ("Forever(MoveBy(1, (9, 0)))", "dissolves"),
    ];
    for (action, note) in actions {
        let folder = Folder::with_scene(&format!(
            r##"(design_size: (80, 80), children: [(fill: "#ffffff", size: (30, 10), position: (30, 40), actions: [{action}])])"##
        ));
        let notes = record(&folder, &["loop.apng", "--duration", "2"]);
        assert!(notes.contains(note) && notes.lines().count() == 2, "{notes}");
        let frames = decode(&folder, "loop.apng");
        let change = |a: usize, b: usize| {
            frames[a].buffer().iter().zip(frames[b].buffer().iter()).filter(|(a, b)| a.abs_diff(**b) > 32).count()
        };
        let most = (1..60).map(|frame| change(frame - 1, frame)).max().unwrap();
        assert!(most > 0 && change(59, 0) <= most, "{action}");
    }
}

#[test]
fn a_gif_of_256_colours_is_exact_even_for_those_that_come_late() {
    let folder = Folder::with_scene(
        r#"(design_size: (4, 4), filter: Nearest, children: [(layers: [(image: "a.png", repeat: X)])])"#,
    );
    folder.paint("a.png", 256, 4, |x, _| [x as u8, (x * 7) as u8, 9, 255]);
    for name in ["loop.gif", "loop.apng"] {
        record(&folder, &[name, "--size", "4x4", "--to", "256,0", "--duration", "2.56", "--fps", "25"]);
    }
    let [gif, apng] = ["loop.gif", "loop.apng"].map(|name| decode(&folder, name));
    assert!(gif.iter().map(Frame::buffer).eq(apng.iter().map(Frame::buffer)));
    assert_eq!(gif.iter().flat_map(|frame| frame.buffer().pixels()).collect::<HashSet<_>>().len(), 256);
}

#[test]
fn a_smooth_gif_has_one_close_palette_and_does_not_flicker() {
    let folder = Folder::with_scene(
        r#"(design_size: (96, 64), children: [(image: "a.png"), (layers: [(image: "a.png", size: (96, 32), repeat: X)])])"#,
    );
    folder.paint("a.png", 96, 64, |x, y| [(x * 2) as u8, (y * 3) as u8, 80, 255]);
    assert!(record(&folder, &["loop.gif", "--fps", "60", "--duration", "1"]).contains("it plays at 50.0 frames"));
    let (frames, first) = (decode(&folder, "loop.gif"), folder.render(&[]));
    assert!(frames.iter().flat_map(|frame| frame.buffer().pixels()).collect::<HashSet<_>>().len() <= 256);
    assert!(
        frames.iter().all(|frame| frame.buffer().rows().take(32).flatten().eq(frames[0]
            .buffer()
            .rows()
            .take(32)
            .flatten()))
    );
    assert!(frames[0].buffer().iter().zip(first.iter()).all(|(a, b)| a.abs_diff(*b) <= 12));
}

#[test]
fn pictures_are_numbered() {
    let folder = strips(&[(100, "repeat: X")], "");
    for (name, last) in [("a.png", "a-0003.png"), ("b%02d.png", "b03.png"), ("new/", "new/0003.png")] {
        record(&folder, &[name, "--duration", "1", "--fps", "3", "--to", "100,0"]);
        assert!(folder.path(last).is_file(), "{:?}", files(&folder));
    }
    assert_eq!(files(&folder).len(), 8);
}

#[test]
fn videos_go_through_ffmpeg_whatever_their_names() {
    let folder = strips(&[(100, "repeat: X")], "");
    for name in ["-y.mp4", "http:a %d.webm", "loop.WEBP"] {
        folder.stdout(&["record", "scene.ron", &format!("--output={name}"), "--duration", "1", "--fps", "10"]);
    }
    fs::rename(folder.path("http:a %d.webm"), folder.path("a.webm")).unwrap();
    for name in ["-y.mp4", "a.webm"] {
        let mut probe = Command::new("ffprobe");
        probe.args("-v error -count_frames -show_entries stream=width,pix_fmt,nb_read_frames -of csv".split(' '));
        assert_eq!(
            String::from_utf8(probe.arg(folder.path(name)).output().unwrap().stdout).unwrap().trim(),
            "stream,200,yuv420p,10"
        );
    }
    let webp = image::codecs::webp::WebPDecoder::new(Cursor::new(fs::read(folder.path("loop.WEBP")).unwrap())).unwrap();
    assert_eq!(webp.into_frames().count(), 10);

    let without = folder.command(&["record", "scene.ron", "-o", "b.mp4"]).env("PATH", "").output().unwrap();
    assert!(String::from_utf8_lossy(&without.stderr).contains("takes ffmpeg, which is not installed"));
    assert_eq!((without.status.code(), files(&folder).len()), (Some(1), 4));
}

#[test]
fn an_interrupt_or_a_failed_write_leaves_the_older_file_and_nothing_else() {
    for name in ["old.gif", "old.apng", "old.mp4", "old.png"] {
        let folder = strips(&[(100, "repeat: X")], "");
        folder.write(name, "older");
        let args = ["record", "scene.ron", "-o", name, "--duration", "20000", "--size", "800x40"];
        for signal in ["INT", "HUP"] {
            let mut recorder = start_writing(&folder, folder.command(&args));
            send(signal, &recorder);
            assert_eq!(recorder.wait().unwrap().code(), Some(1), "{signal}");
            assert_eq!(files(&folder), [name, "scene.ron"], "{signal}");
        }

        // A limit on the size of files fails a write as a full disk does.
        let mut limited = Command::new("sh");
        limited
            .args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_multiplane")])
            .args(args);
        let output = limited.current_dir(folder.path("")).env("MESA_SHADER_CACHE_DISABLE", "true").output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("write `old"), "{output:?}");
        assert_eq!(
            (files(&folder), fs::read(folder.path(name)).unwrap()),
            (vec![name.to_owned(), "scene.ron".to_owned()], b"older".to_vec())
        );
    }
}

#[test]
fn a_recording_under_nohup_outlives_its_terminal() {
    let folder = strips(&[(100, "repeat: X")], "");
    let mut nohup = Command::new("nohup");
    nohup.arg(env!("CARGO_BIN_EXE_multiplane")).current_dir(folder.path(""));
    nohup.args(["record", "scene.ron", "-o", "loop.apng", "--duration", "20"]);
    let mut recorder = start_writing(&folder, nohup);
    send("HUP", &recorder);
    assert!(recorder.wait().unwrap().success());
    assert_eq!(decode(&folder, "loop.apng").len(), 600);
}

#[test]
fn the_camera_does_not_cancel_an_autoscroll() {
    let folder = strips(&[(100, "repeat: X, ratio: 0.1, autoscroll: (5, 0)"), (100, "repeat: X")], "");
    record(&folder, &["loop.gif", "--duration", "4"]);
    assert_ne!(steps(&decode(&folder, "loop.gif")[..80], 0, 100)[..79].iter().sum::<i32>(), 0);
}
