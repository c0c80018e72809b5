//! `multiplane render`.

use std::path::Path;

use multiplane::Existing;

use super::{Drawable, Outcome, arguments::SceneView};

pub fn run(view: &SceneView, path: &Path) -> Outcome {
    let Drawable { mut scene, guard, mut offscreen, .. } = view.open_with_gpu()?;
    let picture = offscreen.picture(&mut scene)?;
    Ok(guard.save_picture(path, &picture, Existing::Replace)?)
}
