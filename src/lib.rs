//! Parallax scenes: a node tree in the manner of cocos2d-x, a RON format for it, and a wgpu renderer.
//!
//! ```
//! use multiplane::Scene;
//!
//! let mut scene: Scene = r##"Scene(children: [
//!     (layers: [(name: "hills", fill: "#2f4670", size: (640, 200), ratio: 0.5, repeat: X)]),
//! ])"##.parse()?;
//! let hills = scene.find(scene.root(), &"//hills".parse()?)?.next().unwrap();
//!
//! scene.view_mut().camera.x = 300.0;
//! assert_eq!(scene.placed(hills)?.corners()[0].x, -150.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - [`Scene`] is the live tree, and [`Node`] the properties of one node. They need no window or GPU.
//! - [`open`] and [`Loader`] read scene files.
//! - [`Editor`] tunes an opened scene, and saves the numbers into its text.
//! - [`Renderer`] draws a scene into your own wgpu pass, and [`Offscreen`] into a picture.
//! - [`Scene::check`] finds gaps and seams, and [`record`] writes a loop.
//! - [`viewer::run`] is the window of the `multiplane` program.
//!
//! Units are design points. X grows right, Y grows up, and angles are degrees clockwise.

#![warn(missing_docs)]
#![forbid(unsafe_code)]

mod art;
mod check;
mod color;
mod demo;
mod diagnostic;
mod document;
mod editor;
mod export;
mod finding;
mod keepsake;
mod omissions;
mod open;
mod panics;
mod paths;
pub mod record;
mod rect;
mod render;
mod save;
mod scene;
pub mod viewer;
mod xml;

pub use art::{
    Align, Font, FontError, Image, ImageError, Param, Region, Shader, ShaderError, Text, TextStyle, Tiles, encode_png,
};
pub use color::{Color, ParseColorError};
pub use demo::write_demo;
pub use diagnostic::{Diagnostic, Diagnostics, Location, Severity, is_printable, printable};
pub use editor::{Editor, Property, Stray, Value};
pub use export::Exported;
pub use finding::{Checked, Finding, FindingKind, Witness};
pub use open::{FileStamp, Loader, Opened, Source, open};
pub use rect::Rect;
pub use render::{DrawError, FrameStats, Gpu, GpuError, Offscreen, Renderer, TargetFormat};
pub use save::{Existing, Guard, save};
pub use scene::{
    Action, Behavior, BehaviorId, Blend, Cleanup, Content, Context, Easing, Event, Filter, Gradient, HorizontalMark,
    Layer, Layout, LayoutFault, LayoutIn, Magnification, Margin, Marks, Node, NodeId, Parallax, Pattern, PatternError,
    Placed, Placement, Policy, Projection, Repeat, Rotation, Scene, Settings, Timer, TreeError, VerticalMark, View,
    Viewport,
};
pub use {glam, image, wgpu};
