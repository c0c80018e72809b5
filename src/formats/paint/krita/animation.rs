//! Which of its drawings an animated layer shows in each frame.

use glam::IVec2;
use roxmltree::Node;

use super::super::archive::{child, number, position};

/// Of a longer animation, only the frame that was current is shown.
const MAX_FRAMES: i64 = 4096;

pub(super) struct Timeline {
    /// Krita's number for each frame. It starts at the one that was current, which the file's merged picture shows.
    pub times: Vec<i64>,
    frames_per_second: f64,
}

/// A drawing that shows from `time` until the next one.
pub(super) struct Keyframe<'a> {
    pub time: i64,
    pub filename: &'a str,
    pub offset: IVec2,
}

impl Timeline {
    pub fn of(image: Node<'_, '_>) -> Self {
        let setting = |element, attribute| {
            let element = child(child(image, "animation")?, element)?;
            Some(number(element, attribute, 0.0) as i32)
        };
        let [current, first, last] = [("currentTime", "value"), ("range", "from"), ("range", "to")]
            .map(|(element, attribute)| i64::from(setting(element, attribute).unwrap_or(0)));
        let is_animated = image.descendants().any(|node| node.has_attribute("keyframes"));
        let plays = is_animated && (first..=last).contains(&current) && last - first < MAX_FRAMES;
        Self {
            times: if plays { (current..=last).chain(first..current).collect() } else { vec![current] },
            frames_per_second: setting("framerate", "value").filter(|&rate| rate > 0).unwrap_or(24).into(),
        }
    }

    pub fn durations(&self) -> Vec<f64> {
        vec![self.frames_per_second.recip(); self.times.len()]
    }
}

/// Those of the pixels, in the order of time. `root` is that of a layer's file of keyframes.
pub(super) fn keyframes<'a>(root: Node<'a, '_>) -> Vec<Keyframe<'a>> {
    let content = root.children().filter(|channel| channel.attribute("name") == Some("content"));
    let keyframe = |element: Node<'a, '_>| {
        Some(Keyframe {
            time: number(element, "time", 0.0) as i64,
            filename: element.attribute("frame")?,
            offset: child(element, "offset").map(position).unwrap_or_default(),
        })
    };
    let mut keyframes: Vec<_> = content.flat_map(|channel| channel.children()).filter_map(keyframe).collect();
    keyframes.sort_by_key(|keyframe| keyframe.time);
    keyframes
}

/// Whether the file of keyframes at `root` animates anything but pixels.
pub(super) fn has_curves(root: Node<'_, '_>) -> bool {
    let is_curve = |channel: &Node<'_, '_>| channel.attribute("name").is_some_and(|name| name != "content");
    root.children().filter(is_curve).any(|channel| channel.children().any(|node| node.is_element()))
}
