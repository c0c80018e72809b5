//! What each kind of file makes of the frames: a GIF's limit, and translucency.

use std::{fs, io::Cursor, process::Command};

use image::{AnimationDecoder, Frame, codecs::webp::WebPDecoder};

use super::{decode, files, record};
use crate::support::Folder;

const FOG: &str = r##"(design_size: (64, 64), background: "#00000000", children: [
    (fill: "#ffffff1a", size: (64, 32)),
    (fill: "#ff0000", size: (8, 8), position: (0, 48), actions: [Forever(PingPong(MoveBy(1, (56, 0))))]),
])"##;

fn length(folder: &Folder, name: &str) -> u64 {
    fs::metadata(folder.path(name)).unwrap().len()
}

/// Noise of so many colours, with holes if the background is to show.
fn noisy(size: [u32; 2], colors: u32, background: &str) -> Folder {
    let layers =
        r#"(image: "a.png", size: (64, 20), ratio: 0, repeat: X), (image: "a.png", offset: (0, 20), repeat: XY)"#;
    let folder = Folder::with_scene(&format!(
        r##"(design_size: ({}, {}), filter: Nearest, background: "{background}", children: [(layers: [{layers}])])"##,
        size[0], size[1]
    ));
    folder.paint("a.png", 320, 100, |x, y| {
        let color = fastrand::Rng::with_seed(u64::from(x * 1000 + y)).u32(..colors);
        [
            color as u8,
            (color * 7) as u8,
            (color / 256 * 60) as u8,
            if background.len() > 7 && color == 0 { 0 } else { 255 },
        ]
    });
    folder
}

fn root_mean_square(a: &[Frame], b: &[Frame]) -> f64 {
    assert_eq!(a.len(), b.len());
    let channels = a.iter().zip(b).flat_map(|(a, b)| a.buffer().iter().zip(b.buffer().iter()));
    let squares: f64 = channels.map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2)).sum();
    (squares / (a.len() * a[0].buffer().len() * 3 / 4) as f64).sqrt()
}

#[test]
fn a_gif_of_few_colours_is_exact_with_holes_or_without() {
    for (colors, background) in [(2, "#000000"), (5, "#00000000"), (200, "#000000"), (255, "#00000000")] {
        let folder = noisy([200, 150], colors, background);
        for name in ["a.gif", "a.apng"] {
            record(&folder, &[name, "--size", "200x150", "--to", "320,0", "--duration", "0.4", "--fps", "25"]);
        }
        let [gif, apng] = ["a.gif", "a.apng"].map(|name| decode(&folder, name));
        let solid =
            |frame: &Frame| frame.buffer().pixels().map(|pixel| (pixel[3] > 0).then_some(*pixel)).collect::<Vec<_>>();
        assert!(gif.iter().map(solid).eq(apng.iter().map(solid)), "{colors} colours on {background}");
    }
}

#[test]
fn the_default_gif_of_the_demo_is_large_clean_and_within_its_limit() {
    let folder = Folder::new();
    folder.stdout(&["record", "-o", "demo.gif"]);
    let gif = decode(&folder, "demo.gif");
    let (width, height) = gif[0].buffer().dimensions();
    assert!(width >= 480 && length(&folder, "demo.gif") <= 5_000_000, "{width} px");
    folder.stdout(&["record", "-o", "true/", "--size", &format!("{width}x{height}"), "--fps", "25"]);
    let open = |number| Frame::new(image::open(folder.path(&format!("true/{number:04}.png"))).unwrap().into_rgba8());
    let error = root_mean_square(&gif, &(1..=gif.len()).map(open).collect::<Vec<_>>());
    assert!(error < 3.5, "{error}");
}

#[test]
fn a_gif_is_never_past_its_limit() {
    let folder = noisy([300, 100], 700, "#000000");
    record(&folder, &["usual.gif"]);
    assert!((1_500_000..=5_000_000).contains(&length(&folder, "usual.gif")));
    for (limit, bytes) in [("1MB", 1_000_000), ("600k", 600_000), ("450000", 450_000)] {
        assert!(record(&folder, &["small.gif", "--max-bytes", limit]).contains("it is shrunk to"));
        assert!((bytes / 2..=bytes).contains(&length(&folder, "small.gif")), "{limit}");
    }
    let before = files(&folder);
    for flags in [&["--max-bytes", "2k"][..], &["--max-bytes", "1MB", "--size", "300x100"]] {
        let output = folder.run(&[&["record", "scene.ron", "-o", "none.gif"], flags].concat());
        assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("does not fit"));
    }
    assert_eq!(files(&folder), before);
}

#[test]
fn video_shows_what_is_translucent_as_the_window_does() {
    let folder = Folder::with_scene(FOG);
    for name in ["fog.mp4", "fog.webm"] {
        assert!(record(&folder, &[name, "--duration", "2", "--fps", "5"]).contains("lies on black"));
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args(["-v", "error", "-y", "-i", name, "-frames:v", "1", "first.png"]).current_dir(folder.path(""));
        assert!(ffmpeg.status().unwrap().success());
        let pixel = image::open(folder.path("first.png")).unwrap().into_rgb8()[(30, 50)];
        assert!(pixel.0.iter().all(|level| level.abs_diff(26) <= 3), "{name}: {pixel:?}");
    }
}

#[test]
fn a_webp_keeps_what_is_translucent_and_leaves_no_trail() {
    let folder = Folder::with_scene(FOG);
    record(&folder, &["fog.webp", "--duration", "2", "--fps", "5"]);
    let webp = WebPDecoder::new(Cursor::new(fs::read(folder.path("fog.webp")).unwrap())).unwrap();
    for frame in webp.into_frames().collect_frames().unwrap() {
        assert_eq!(frame.buffer()[(30, 50)][3], 26);
        assert_eq!((0..64).filter(|&x| frame.buffer()[(x, 12)][3] > 0).count(), 8);
    }
    assert!(record(&folder, &["fog.gif"]).contains("either there or not"));
}
