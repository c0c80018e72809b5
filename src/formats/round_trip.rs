//! What an export keeps in a property of the other tool's file, so that opening that gives the same picture.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{
    base::Blend,
    document::{self, NodeSpec, Report, SceneSpec},
    scene::{Filter, Settings},
};

/// The property's name. On a map or a root its value is the scene's fields, and elsewhere a [`RoundTripMetadata`].
pub(crate) const KEY: &str = "multiplane";

/// Of a layer or a sprite. Y is up.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct RoundTripMetadata {
    /// How far it moves for each point that the view grows by.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follows: Option<[f64; 2]>,
    /// 0 on an axis on which it does not repeat.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub period: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub autoscroll: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blend: Option<Blend>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filter: Option<Filter>,
    /// Where the tool does not allow it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Set on a layer that only stands in for another one's repeat.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_copies: bool,
}

impl RoundTripMetadata {
    /// One that someone has spoilt counts as absent.
    pub fn read(value: Option<&str>) -> Self {
        value.and_then(|value| document::OPTIONS.from_str(value).ok()).unwrap_or_default()
    }

    pub fn text(&self) -> String {
        document::OPTIONS.to_string(self).expect("it holds only plain values")
    }
}

pub(crate) fn settings_text(settings: &Settings) -> String {
    let mut scene = NodeSpec::of_scene(SceneSpec { settings: settings.clone(), ..SceneSpec::default() });
    scene.tidy();
    document::inline(&scene)
}

pub(crate) fn read_settings(value: Option<&str>) -> Option<Settings> {
    let mut report = Report::of_text(Path::new(KEY), value?.to_owned().into());
    let table = document::parse(&mut report).filter(|_| report.is_empty())?;
    Some(table.scene().settings.clone())
}
