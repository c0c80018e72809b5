//! Draws the frames of a recording, and hands them to an encoder as they come.

use std::{io, sync::mpsc::sync_channel};

use glam::UVec2;
use image::RgbaImage;

use super::plan::Plan;
use crate::{
    base::{
        Color, Diagnostic,
        color::{premultiply, unpremultiply},
    },
    render::{Gpu, Offscreen},
    scene::Scene,
};

/// The frames that may wait for the encoder.
const QUEUED_FRAMES: usize = 2;

pub(super) struct FrameSource<'a> {
    pub scene: Scene,
    pub plan: Plan,
    /// What an encoder has to tell.
    pub notes: Vec<String>,
    offscreen: Offscreen,
    /// Takes the number of frames that are done, and returns whether to go on.
    on_progress: &'a mut dyn FnMut(u32) -> bool,
}

impl<'a> FrameSource<'a> {
    pub fn new(scene: Scene, plan: Plan, gpu: &Gpu, on_progress: &'a mut dyn FnMut(u32) -> bool) -> Self {
        Self { scene, plan, notes: Vec::new(), offscreen: Offscreen::new(gpu), on_progress }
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

    /// One frame, ahead of playing them.
    pub fn sample(&mut self, frame: u32) -> Result<RgbaImage, Diagnostic> {
        self.report_progress(0)?;
        self.draw(frame)
    }

    /// Gives each frame to `encode`, which works on a thread of its own while the next is drawn.
    /// The inner error is the one with which `encode` ended that.
    pub fn play(
        &mut self,
        mut encode: impl FnMut(RgbaImage) -> io::Result<()> + Send,
    ) -> Result<io::Result<()>, Diagnostic> {
        std::thread::scope(|scope| {
            let (sender, frames) = sync_channel(QUEUED_FRAMES);
            let encoder = scope.spawn(move || frames.into_iter().try_for_each(&mut encode));
            for frame in 0..self.frames() {
                self.report_progress(frame)?;
                if sender.send(self.draw(frame)?).is_err() {
                    break;
                }
            }
            drop(sender);
            let encoded = encoder.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            self.report_progress(self.frames())?;
            Ok(encoded)
        })
    }

    /// Fails if the work is to stop.
    pub fn report_progress(&mut self, done: u32) -> Result<(), Diagnostic> {
        if (self.on_progress)(done) {
            Ok(())
        } else {
            Err(Diagnostic::error("the recording was stopped, and nothing was written"))
        }
    }

    fn draw(&mut self, frame: u32) -> Result<RgbaImage, Diagnostic> {
        let mut picture = self.draw_unmixed(frame.into())?;
        let share = self.plan.dissolve_share(frame);
        if share > 0.0 {
            let earlier = self.draw_unmixed(i64::from(frame) - i64::from(self.frames()))?;
            mix(&mut picture, &earlier, share);
        }
        Ok(picture)
    }

    fn draw_unmixed(&mut self, frame: i64) -> Result<RgbaImage, Diagnostic> {
        self.plan.pose(&mut self.scene, frame);
        Ok(self.offscreen.picture(&mut self.scene)?)
    }
}

/// On premultiplied colours, so that what is fading in over nothing does not darken.
fn mix(picture: &mut RgbaImage, other: &RgbaImage, share: f32) {
    let pairs = picture.as_chunks_mut().0.iter_mut().zip(other.as_chunks().0);
    for (pixel, other) in pairs.filter(|(pixel, other)| **pixel != **other) {
        let [from, to] = [*pixel, *other].map(|pixel| premultiply(Color(pixel).to_vec4()));
        *pixel = unpremultiply(Color::from_vec4(from.lerp(to, share)).0);
    }
}
