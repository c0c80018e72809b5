//! The window's size and title, and remembering it.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use glam::{DVec2, UVec2};
use winit::{
    dpi::{LogicalSize, PhysicalSize, Size},
    event_loop::ActiveEventLoop,
    monitor::MonitorHandle,
    window::Window,
};

use super::App;
use crate::{
    base::Diagnostic,
    open::Source,
    scene::{Filter, Policy},
    viewer::screen::Screen,
};

/// Pixel art that has no size of its own on screen is magnified by a whole number, up to this.
const COMFORTABLE: DVec2 = DVec2::new(1440.0, 810.0);
/// A smaller window grows to this when the panels open.
const ROOMY: DVec2 = DVec2::new(1120.0, 680.0);
/// Of the monitor, the most that a window takes unless it is given a size.
const MONITOR_SHARE: f64 = 0.92;
/// The preferences are written no more often, since a resize changes them many times.
const STORE_INTERVAL: Duration = Duration::from_millis(500);

impl App {
    /// The window waits for the first opening, which gives it its size.
    pub(super) fn open_window(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Diagnostic> {
        let size: Size = match self.options.size {
            Some(size) => PhysicalSize::new(size.x, size.y).into(),
            None => self.comfortable_size(event_loop).into(),
        };
        let attributes = Window::default_attributes().with_title(self.wanted_title()).with_inner_size(size);
        let window = event_loop.create_window(attributes);
        let window = Arc::new(window.map_err(|error| Diagnostic::error(format!("cannot open a window: {error}")))?);
        self.size = window.inner_size().into();
        self.screen = Some(Screen::new(window.clone(), event_loop.owned_display_handle())?);
        self.window = Some(window);
        self.follow_monitor();
        self.now = Instant::now();
        Ok(())
    }

    pub(super) fn wanted_title(&self) -> String {
        format!("{}{} - multiplane", if self.workspace.editor.is_unsaved() { "*" } else { "" }, self.name)
    }

    pub(super) fn follow_monitor(&mut self) {
        let millihertz = self.window.as_ref().and_then(|window| window.current_monitor()?.refresh_rate_millihertz());
        let millihertz = millihertz.filter(|&rate| rate > 0).unwrap_or(60_000);
        let refresh_time = Duration::from_secs(1000) / millihertz;
        // A little short, so that it is the monitor that sets the pace where it can.
        self.frame_time = refresh_time * 9 / 10;
    }

    pub(super) fn follow_resize(&mut self, size: PhysicalSize<u32>, window: &Window) {
        let has_changed = std::mem::replace(&mut self.size, size.into()) != self.size;
        if has_changed && !self.size.contains(&0) && window.fullscreen().is_none() && self.options.size.is_none() {
            self.workspace.preferences.size = Some(size.to_logical::<u32>(window.scale_factor()).into());
        }
    }

    pub(super) fn make_room_for_panels(&self, window: &Window) {
        let size = UVec2::from(self.size).as_dvec2() / window.scale_factor();
        let wanted = size.max(ROOMY.min(room_on(window.current_monitor()) * MONITOR_SHARE));
        if wanted != size && self.options.size.is_none() && !self.options.bare {
            let _ = window.request_inner_size(LogicalSize::new(wanted.x, wanted.y));
        }
    }

    /// Returns when to call it again, if a write has to wait.
    pub(super) fn store_preferences(&mut self, is_last_chance: bool) -> Option<Instant> {
        let (stored, when) = &self.stored_preferences;
        if self.options.bare || *stored == self.workspace.preferences {
            return None;
        }
        let due = *when + STORE_INTERVAL;
        if Instant::now() < due && !is_last_chance {
            return Some(due);
        }
        self.workspace.preferences.store();
        self.stored_preferences = (self.workspace.preferences.clone(), Instant::now());
        None
    }

    /// The one that the user last gave a window, or else the design's.
    fn comfortable_size(&self, event_loop: &ActiveEventLoop) -> LogicalSize<f64> {
        let room = room_on(event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next()));
        let settings = self.workspace.editor.scene().settings();
        let mut wanted = settings.natural_window().as_dvec2();
        let is_imported = self.workspace.shown.as_ref().is_some_and(Source::is_imported);
        if settings.policy == Policy::PixelPerfect || (is_imported && settings.filter == Some(Filter::Nearest)) {
            wanted *= (COMFORTABLE.min(room) / wanted).min_element().floor().max(1.0);
        }
        if self.workspace.preferences.shows_panels {
            wanted = wanted.max(ROOMY);
        }
        if let Some(remembered) = self.workspace.preferences.size {
            wanted = UVec2::from(remembered).as_dvec2();
        }
        let fit = (room / wanted).min_element();
        let size = (wanted * if fit < 1.0 { fit * MONITOR_SHARE } else { 1.0 }).max(DVec2::ONE);
        LogicalSize::new(size.x, size.y)
    }
}

/// In logical pixels.
fn room_on(monitor: Option<MonitorHandle>) -> DVec2 {
    let room = monitor.map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()));
    room.map_or(DVec2::splat(4096.0), |room| DVec2::new(room.width, room.height))
}
