//! An X server without a window manager, and waiting for things to happen on it.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use x11rb::{
    connection::Connection,
    protocol::xproto::{Atom, ClientMessageEvent, ConnectionExt, EventMask, Window},
    rust_connection::RustConnection,
};

const PATIENCE: Duration = Duration::from_secs(30);

/// Asks until there is an answer, or gives up.
pub fn poll<T>(mut answer: impl FnMut() -> Option<T>) -> Option<T> {
    let started = Instant::now();
    loop {
        let (is_last, answer) = (started.elapsed() > PATIENCE, answer());
        if answer.is_some() || is_last {
            return answer;
        }
        sleep(Duration::from_millis(15));
    }
}

/// A process that does not outlive its test.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// It ends by itself after its last client, and so removes its socket.
struct Server(Process);

impl Drop for Server {
    fn drop(&mut self) {
        poll(|| self.0.0.try_wait().transpose());
    }
}

pub struct Desktop {
    /// The value for `DISPLAY`.
    pub display: String,
    pub x: RustConnection,
    server: Server,
}

impl Desktop {
    pub fn start() -> Self {
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-screen", "0", "1024x768x24", "-nolisten", "tcp", "-terminate"]);
        let child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut process = Process(child.expect("these tests need Xvfb, which scripts/test installs"));
        let mut number = String::new();
        BufReader::new(process.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.is_empty(), "Xvfb did not start");
        let display = format!(":{}", number.trim());
        let (x, _) = x11rb::connect(Some(&display)).unwrap();
        Self { display, x, server: Server(process) }
    }

    /// Ends the server under its clients.
    pub fn end(&self) {
        let kill = format!("kill {}", self.server.0.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub fn root(&self) -> Window {
        self.x.setup().roots[0].root
    }

    pub fn atom(&self, name: &str) -> Atom {
        self.x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }

    /// Sends a client message, as a window manager or another program would.
    pub fn send(&self, window: Window, kind: &str, data: [u32; 5]) {
        let message = ClientMessageEvent::new(32, window, self.atom(kind), data);
        self.x.send_event(false, window, EventMask::NO_EVENT, message).unwrap().check().unwrap();
    }

    /// Types and points. `script` is xdotool's commands, one after another.
    pub fn act(&self, script: &str) {
        let status = Command::new("xdotool").args(script.split(' ')).env("DISPLAY", &self.display).status();
        assert!(status.expect("these tests need xdotool, which scripts/test installs").success(), "{script}");
    }
}
