//! The program in its window, as a user sees it.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, ExitStatus},
    thread::sleep,
    time::Duration,
};

use image::{Rgba, RgbaImage};
use tempfile::NamedTempFile;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt, ImageFormat, InputFocus, MapState, Window};

use super::desktop::{Desktop, Process, poll};
use crate::support::Folder;

/// Keeps the program from the machine's own GPU and display scale.
pub const PLAIN_MACHINE: [(&str, &str); 3] =
    [("VK_LOADER_DRIVERS_SELECT", "*lvp*"), ("LIBGL_ALWAYS_SOFTWARE", "1"), ("WINIT_X11_SCALE_FACTOR", "1")];

pub struct Viewer {
    process: Process,
    log: NamedTempFile,
    /// It is at the screen's top left corner, so the pointer's place is the same in both.
    pub window: Window,
    pub desktop: Desktop,
}

impl Viewer {
    /// Opens `scene.ron` with `--bare`.
    pub fn open(folder: &Folder) -> Self {
        Self::start(folder, &["scene.ron", "--bare"], &[])
    }

    pub fn start(folder: &Folder, args: &[&str], variables: &[(&str, &str)]) -> Self {
        let (desktop, log) = (Desktop::start(), NamedTempFile::new().unwrap());
        let mut command = Self::command(folder, &desktop, args);
        let child = command.envs(variables.iter().copied()).stderr(log.reopen().unwrap()).spawn().unwrap();
        let mut viewer = Self { process: Process(child), log, window: 0, desktop };
        let x = &viewer.desktop.x;
        let window = poll(|| {
            assert_eq!(viewer.process.0.try_wait().unwrap(), None, "{}", fs::read_to_string(&viewer.log).unwrap());
            x.query_tree(viewer.desktop.root()).unwrap().reply().unwrap().children.into_iter().find(|&window| {
                x.get_window_attributes(window).unwrap().reply().is_ok_and(|it| it.map_state == MapState::VIEWABLE)
            })
        });
        viewer.window = window.expect("no window opened");
        viewer.focus(viewer.window);
        viewer
    }

    pub fn command(folder: &Folder, desktop: &Desktop, args: &[&str]) -> Command {
        let mut command = folder.command(args);
        command.envs(PLAIN_MACHINE).env("DISPLAY", &desktop.display).env_remove("WAYLAND_SOCKET");
        // No file dialog may open on the desktop of whoever runs the tests.
        command.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", folder.path("no-bus").display()));
        command
    }

    pub fn focus(&self, window: Window) {
        self.desktop.x.set_input_focus(InputFocus::NONE, window, x11rb::CURRENT_TIME).unwrap().check().unwrap();
    }

    pub fn act(&self, script: &str) {
        self.desktop.act(script);
    }

    pub fn title(&self) -> String {
        let name = self.desktop.atom("_NET_WM_NAME");
        let property = self.desktop.x.get_property(false, self.window, name, AtomEnum::ANY, 0, 1024).unwrap();
        String::from_utf8(property.reply().unwrap().value).unwrap()
    }

    /// What it has written to the terminal.
    pub fn told(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    #[track_caller]
    pub fn picture(&self) -> RgbaImage {
        let x = &self.desktop.x;
        let Ok(size) = x.get_geometry(self.window).unwrap().reply() else {
            panic!("the window is gone\n{}", self.told());
        };
        let image = x.get_image(ImageFormat::Z_PIXMAP, self.window, 0, 0, size.width, size.height, !0).unwrap();
        let mut pixels = image.reply().unwrap().data;
        pixels.as_chunks_mut().0.iter_mut().for_each(|pixel| *pixel = [pixel[2], pixel[1], pixel[0], 255]);
        RgbaImage::from_raw(size.width.into(), size.height.into(), pixels).unwrap()
    }

    /// Waits for a picture that is as `wanted`. If none comes, it keeps the last one to be looked at.
    #[track_caller]
    pub fn until(&self, what: &str, mut wanted: impl FnMut(&RgbaImage) -> bool) -> RgbaImage {
        if let Some(picture) = poll(|| Some(self.picture()).filter(&mut wanted)) {
            return picture;
        }
        let test = std::thread::current().name().unwrap_or("window").replace("::", "-");
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(test).with_extension("png");
        self.picture().save(&path).unwrap();
        panic!("waited in vain for {what}; the window is in {}\n{}", path.display(), self.told());
    }

    #[track_caller]
    pub fn until_equal(&self, expected: &RgbaImage) {
        self.until("the expected picture", |picture| picture == expected);
    }

    /// Waits until the middle of the window has this colour.
    #[track_caller]
    pub fn until_color(&self, color: [u8; 4]) -> RgbaImage {
        self.until(&format!("the colour {color:?}"), |picture| {
            picture[(picture.width() / 2, picture.height() / 2)] == Rgba(color)
        })
    }

    /// Waits until no thread of the program has been scheduled, or wanted to be, for a while.
    #[track_caller]
    pub fn until_idle(&self) {
        let rests = || {
            let before = self.activity();
            sleep(Duration::from_millis(300));
            before.filter(|_| self.activity() == before)
        };
        assert!(poll(rests).is_some(), "it keeps using the CPU");
    }

    pub fn resident_kilobytes(&self) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.0.id())).unwrap();
        status.split_once("VmRSS:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
    }

    pub fn working_directory(&self) -> PathBuf {
        fs::read_link(format!("/proc/{}/cwd", self.process.0.id())).unwrap()
    }

    /// Sends it a signal, by name, and waits for its end.
    pub fn end_by(&mut self, signal: &str) {
        let kill = format!("kill -{signal} {}", self.process.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        self.until_exit();
    }

    pub fn until_exit(&mut self) -> ExitStatus {
        poll(|| self.process.0.try_wait().unwrap()).expect("it keeps running")
    }

    /// The CPU ticks and context switches of all threads. `None` if one of them is running.
    fn activity(&self) -> Option<u64> {
        let of_thread = |thread: &Path| {
            let stat = fs::read_to_string(thread.join("stat")).ok()?;
            let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
            let status = fs::read_to_string(thread.join("status")).ok()?;
            let switches = status.lines().filter_map(|line| Some(line.split_once("ctxt_switches:")?.1.trim()));
            let counts = switches.chain(fields[11..13].iter().copied()).map(|count| count.parse::<u64>().unwrap());
            (fields[0] == "S").then(|| counts.sum::<u64>())
        };
        let threads = fs::read_dir(format!("/proc/{}/task", self.process.0.id())).unwrap();
        threads.map(|thread| of_thread(&thread.ok()?.path())).sum()
    }
}
