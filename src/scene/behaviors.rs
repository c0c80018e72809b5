//! The behaviours that come with the library: timers, and actions started from Rust.

use glam::{DVec2, Vec4};

use super::{
    Action, BehaviorId, Content, Context, Event, Layer, Node, NodeId, Rotation, Scene, TreeError, action::Effect,
};
use crate::{art::Region, base::Color};

/// When a scheduled callback fires, in seconds of its node's running time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timer {
    /// Until the first call.
    pub delay: f64,
    /// Between calls. With 0, the callback fires once a tick.
    pub interval: f64,
    /// The number of calls, or `None` for no end.
    pub times: Option<u32>,
}

impl Timer {
    /// Fires once.
    pub const fn once(delay: f64) -> Self {
        Self { delay, interval: 0.0, times: Some(1) }
    }

    /// Fires after each interval, without end.
    pub const fn every(interval: f64) -> Self {
        Self { delay: interval, interval, times: None }
    }
}

impl Scene {
    /// Calls `callback` as `timer` says. A long tick catches up on the calls that it spans.
    pub fn schedule(
        &mut self,
        id: NodeId,
        timer: Timer,
        mut callback: impl FnMut(&mut Context<'_>) + Send + Sync + 'static,
    ) -> Result<BehaviorId, TreeError> {
        let mut elapsed = 0.0;
        let mut fired = 0_u32;
        self.on_event(id, move |event, context| {
            let Event::Tick(seconds) = event else { return };
            elapsed += seconds;
            while timer.times != Some(fired) && elapsed + 1e-9 >= timer.delay + timer.interval * f64::from(fired) {
                fired += 1;
                callback(context);
                let goes_on = context.scene.has_behavior(context.behavior);
                if timer.interval <= 0.0 || !goes_on || context.scene.is_running(context.node) != Ok(true) {
                    break;
                }
            }
            if timer.times == Some(fired) {
                context.finish();
            }
        })
    }

    /// Plays an action on a clock of its own, which runs only while the node does.
    ///
    /// Unlike [`Node::actions`], it changes the node's properties, and they stay changed. Changes
    /// that come from elsewhere meanwhile are kept, so two moves add up.
    ///
    /// ```
    /// use multiplane::{Action, Node, Scene};
    /// let mut scene = Scene::default();
    /// let boat = scene.spawn(scene.root(), Node::new())?;
    /// scene.run_action(boat, Action::MoveBy(2.0, (100.0, 0.0).into()))?;
    /// scene.start();
    /// scene.advance(0.5);
    /// assert_eq!(scene.node(boat)?.position().x, 25.0);
    /// # Ok::<(), multiplane::TreeError>(())
    /// ```
    pub fn run_action(&mut self, id: NodeId, action: Action) -> Result<BehaviorId, TreeError> {
        let (mut start, first_cell) = self.edit(id, |node| (Values::of(node), node.region()))?;
        let mut elapsed = 0.0;
        let mut written = start;
        self.on_event(id, move |event, context| {
            let Event::Tick(seconds) = event else { return };
            elapsed += seconds;
            let mut effect = Effect::NONE;
            action.play(elapsed, &mut effect);
            let edited = context.scene.edit(context.node, |node| {
                start.follow(&written, &Values::of(node));
                start.write(&effect, first_cell, node);
                written = Values::of(node);
            });
            if edited.is_err() || elapsed >= action.duration() {
                context.finish();
            }
        })
    }
}

/// The properties that actions change.
#[derive(Clone, Copy)]
struct Values {
    position: DVec2,
    scale: DVec2,
    rotation: Rotation,
    /// Red, green, blue and opacity.
    color: Vec4,
}

impl Values {
    fn of(node: &Node) -> Self {
        let color = node.color().to_vec4().with_w(node.opacity());
        Self { position: node.position_or_offset(), scale: node.scale(), rotation: node.rotation(), color }
    }

    /// Takes on the change from `old` to `new`.
    fn follow(&mut self, old: &Self, new: &Self) {
        self.position += new.position - old.position;
        self.scale += new.scale - old.scale;
        self.color += new.color - old.color;
        self.rotation = match (self.rotation, old.rotation, new.rotation) {
            (Rotation::Angle(own), Rotation::Angle(old), Rotation::Angle(new)) => Rotation::Angle(own + new - old),
            (own, old, new) if old == new => own,
            (.., new) => new,
        };
    }

    fn write(&self, effect: &Effect, first_cell: Option<Region>, node: &mut Node) {
        let position = effect.position(self.position);
        match node.layer() {
            Some(layer) => node.set_layer(Layer { offset: position, ..layer }),
            None => node.set_position(position),
        }
        node.set_scale(effect.scale(self.scale));
        node.set_rotation(effect.rotation(self.rotation));
        let color = effect.color(self.color);
        node.set_color(Color::from_vec4(color.with_w(node.color().to_vec4().w)));
        node.set_opacity(color.w.clamp(0.0, 1.0));
        if let (Some(frame), Some(first), Content::Image(sheet)) = (effect.frame, first_cell, node.content()) {
            node.set_region(first.cell(frame, sheet));
        }
    }
}
