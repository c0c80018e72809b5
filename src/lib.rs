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
//! - [`Editor`] changes an opened scene by [`Edit`]s, and saves them into its text.
//! - [`Renderer`] draws a scene into your own wgpu pass, and [`Offscreen`] into a picture.
//! - [`Scene::check`] finds gaps and seams, and [`record`] writes a loop.
//! - [`viewer::run`] is the window of the `multiplane` program.
//!
//! Units are design points. X grows right, Y grows up, and angles are degrees clockwise.

#![warn(missing_docs)]
#![forbid(unsafe_code)]
// Parts of the core serve only the modules behind features. The full build still finds what serves none.
#![cfg_attr(not(feature = "viewer"), allow(dead_code, unused_imports))]

mod art;
mod base;
mod build;
mod check;
mod document;
mod editor;
mod files;
#[cfg(feature = "formats")]
mod formats;
mod open;
#[cfg(feature = "record")]
pub mod record;
mod render;
mod scene;
#[cfg(feature = "viewer")]
pub mod viewer;

pub use art::{
    Align, Font, FontError, Image, ImageError, Param, Region, Shader, ShaderError, Text, TextStyle, TileArt, TileCell,
    TileOrder, Tiles, TilesBuilder, TilesError, encode_png,
};
pub use base::panics::is_catching_panics;
pub use base::{
    Blend, Color, Diagnostic, Diagnostics, Grade, Haze, Location, ParseColorError, Rect, Severity, is_printable,
    printable,
};
pub use check::{Checked, Finding, Witness};
pub use document::{Asset, Edit, EditError, Field, Property, SpecId, Value};
pub use editor::{Editor, Stray};
pub use files::{AssetSource, Existing, FileStamp, Guard, save, write_demo};
#[cfg(feature = "formats")]
pub use formats::{Exported, FileFormat};
pub use open::{Loader, Opened, Source, open};
pub use render::{DrawError, FrameStats, Gpu, GpuError, Offscreen, Renderer, TargetFormat};
pub use scene::{
    Action, Behavior, BehaviorId, Cleanup, Content, Context, Copies, Easing, Event, Filter, FindingKind, Gradient,
    HorizontalMark, Layer, Layout, LayoutFault, LayoutIn, Magnification, Margin, Marks, Node, NodeId, Parallax,
    Pattern, PatternError, Placed, Placement, Policy, Projection, Repeat, Rotation, Scene, Settings, ShotKey, Timer,
    TreeError, VerticalMark, View, Viewport,
};
pub use {glam, image, wgpu};
