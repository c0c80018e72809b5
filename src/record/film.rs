//! Draws the frames of a loop, and hands them to an encoder as they come.

use std::{io, path::Path, sync::mpsc::sync_channel};

use glam::UVec2;
use image::RgbaImage;

use super::plan::Plan;
use crate::{Diagnostic, Gpu, Offscreen, Scene, save::cannot_write};

/// The frames that may wait for the encoder.
const WAITING: usize = 2;

pub(super) struct Film<'a> {
    pub scene: Scene,
    pub fps: f64,
    plan: Plan,
    offscreen: Offscreen,
    goes_on: &'a mut dyn FnMut(u32) -> bool,
}

impl<'a> Film<'a> {
    pub fn new(scene: Scene, plan: Plan, fps: f64, gpu: &Gpu, goes_on: &'a mut dyn FnMut(u32) -> bool) -> Self {
        Self { scene, fps, plan, offscreen: Offscreen::new(gpu), goes_on }
    }

    pub fn size(&self) -> UVec2 {
        self.scene.viewport().window
    }

    pub fn frames(&self) -> u32 {
        self.plan.frames
    }

    pub fn is_opaque(&self) -> bool {
        self.scene.settings().background.is_opaque()
    }

    /// Up to `count` frames, from all over the loop.
    pub fn samples(&mut self, count: u32) -> Result<Vec<RgbaImage>, Diagnostic> {
        let (frames, count) = (self.frames(), count.min(self.frames()));
        (0..count).map(|number| self.draw(number * frames / count, 0)).collect()
    }

    /// Gives each frame to `encode`, which works on a thread of its own while the next is drawn. `path` is for messages.
    pub fn play(
        &mut self,
        path: &Path,
        mut encode: impl FnMut(RgbaImage) -> io::Result<()> + Send,
    ) -> Result<(), Diagnostic> {
        std::thread::scope(|scope| {
            let (sender, frames) = sync_channel(WAITING);
            let encoder = scope.spawn(move || frames.into_iter().try_for_each(&mut encode));
            for number in 0..self.frames() {
                if sender.send(self.draw(number, number)?).is_err() {
                    break;
                }
            }
            drop(sender);
            let encoded = encoder.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            self.report(self.frames())?;
            encoded.map_err(|error| cannot_write(path, &error))
        })
    }

    /// Fails if the work is to stop.
    pub fn report(&mut self, done: u32) -> Result<(), Diagnostic> {
        (self.goes_on)(done)
            .then_some(())
            .ok_or_else(|| Diagnostic::error("the recording was stopped, and nothing was written"))
    }

    fn draw(&mut self, frame: u32, done: u32) -> Result<RgbaImage, Diagnostic> {
        self.report(done)?;
        self.plan.pose(&mut self.scene, frame);
        Ok(self.offscreen.picture(&mut self.scene)?)
    }
}
