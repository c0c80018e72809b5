//! Entering, exiting and ticking, and the behaviours that hear of it.
//!
//! A callback may change the tree in the middle of a pass. Each event is therefore tied to a step
//! from one [`Phase`] to the next, which a node takes once, whichever pass reaches it first.

use std::collections::{BTreeMap, VecDeque};

use super::{NodeId, ROOT, Scene, Slot, TreeError};

/// Something that happens to a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// It joins a running tree, and is not yet running.
    Enter,
    /// The whole subtree that joined is running.
    EnterTransitionFinished,
    /// This many seconds have passed. Only running nodes hear of it.
    Tick(f64),
    /// It is about to leave.
    ExitTransitionStarted,
    /// It leaves, and is still running.
    Exit,
    /// It is about to be dropped. This is its behaviours' last event.
    Cleanup,
}

/// Code that is attached to a node. Callbacks, components, timers and started actions are all behaviours.
pub trait Behavior: Send + Sync + 'static {
    /// Hears an event, and may change the scene in any way.
    ///
    /// It is never re-entered: events that it causes on its own node reach it when it has returned.
    fn on(&mut self, event: Event, context: &mut Context<'_>);
}

impl<F: FnMut(Event, &mut Context<'_>) + Send + Sync + 'static> Behavior for F {
    fn on(&mut self, event: Event, context: &mut Context<'_>) {
        self(event, context);
    }
}

/// What a behaviour may act on.
pub struct Context<'a> {
    /// The whole scene.
    pub scene: &'a mut Scene,
    /// The node that the behaviour is attached to.
    pub node: NodeId,
    /// The behaviour itself.
    pub behavior: BehaviorId,
}

impl Context<'_> {
    /// Ends the behaviour.
    pub fn finish(&mut self) {
        self.scene.remove_behavior(self.behavior);
    }
}

/// Names a behaviour, to remove it by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BehaviorId {
    slot: Slot,
    serial: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    Out,
    /// In its `Enter` callback.
    Entering,
    Entered,
    Running,
    Exiting,
    /// In its `Exit` callback.
    Leaving,
    CleanedUp,
}

#[derive(Default)]
pub(super) struct Behaviors {
    /// `None` while the behaviour is being called.
    attached: BTreeMap<BehaviorId, Option<Box<dyn Behavior>>>,
    /// The events that wait for each behaviour that is being called.
    queued: BTreeMap<BehaviorId, VecDeque<Event>>,
    running_nodes: usize,
}

impl Behaviors {
    fn of(&self, slot: Slot) -> Vec<BehaviorId> {
        let ids = BehaviorId { slot, serial: 0 }..=BehaviorId { slot, serial: u64::MAX };
        self.attached.range(ids).map(|(id, _)| *id).collect()
    }

    /// Detaches the node's behaviours. Events that are queued for them are still delivered.
    pub fn forget(&mut self, slot: Slot) {
        for id in self.of(slot) {
            self.attached.remove(&id);
        }
    }
}

/// The lifecycle.
///
/// ```
/// use multiplane::{Cleanup, Event, Node, Scene};
/// let (sender, events) = std::sync::mpsc::channel();
/// let mut scene = Scene::default();
/// scene.start();
///
/// let bird = scene.create(Node::new());
/// scene.on_event(bird, move |event, _| sender.send(event).unwrap())?;
/// scene.add_child(scene.root(), bird)?;
/// scene.remove(bird, Cleanup::Yes)?;
///
/// use Event::{Enter, EnterTransitionFinished, Exit, ExitTransitionStarted};
/// let expected = [Enter, EnterTransitionFinished, ExitTransitionStarted, Exit, Event::Cleanup];
/// assert_eq!(Vec::from_iter(events), expected);
/// # Ok::<(), multiplane::TreeError>(())
/// ```
impl Scene {
    /// Starts the tree: the root and all under it enter. A new scene is stopped, so that behaviours
    /// can be attached first. Drawing, and the nodes' own actions, do not need it to run.
    pub fn start(&mut self) {
        self.enter(self.root());
    }

    /// Stops the tree: the root and all under it exit, which pauses their behaviours.
    pub fn stop(&mut self) {
        self.exit(self.root());
    }

    /// Puts `next` in this scene's place, as a hot reload does, and returns the old one.
    ///
    /// The old nodes exit and are cleaned up, and then the new ones enter. The window, the view and the clock stay.
    pub fn reload(&mut self, mut next: Self) -> Self {
        self.stop();
        self.clean_up(self.root());
        next.set_window(self.viewport.window);
        next.view = self.view;
        next.time = self.time;
        next.start();
        std::mem::replace(self, next)
    }

    /// Runs the clock on, and ticks the behaviours of running nodes.
    pub fn advance(&mut self, seconds: f64) {
        self.time += seconds;
        for id in self.behaviors.attached.keys().copied().collect::<Vec<_>>() {
            if self.phase(id.slot).is_running() {
                self.deliver(id, Event::Tick(seconds));
            }
        }
    }

    /// Whether the node has entered and not yet exited.
    pub fn is_running(&self, id: NodeId) -> Result<bool, TreeError> {
        Ok(self.phase(self.tree.slot(id)?).is_running())
    }

    /// The number of running nodes, the root among them.
    pub fn attached_count(&self) -> usize {
        self.behaviors.running_nodes
    }

    /// Attaches a behaviour to a node, until it is removed or the node is cleaned up.
    pub fn add_behavior(&mut self, id: NodeId, behavior: impl Behavior) -> Result<BehaviorId, TreeError> {
        let id = BehaviorId { slot: self.tree.slot(id)?, serial: super::planes::unique_number() };
        self.behaviors.attached.insert(id, Some(Box::new(behavior)));
        Ok(id)
    }

    /// Attaches a closure as a behaviour.
    pub fn on_event(
        &mut self,
        id: NodeId,
        callback: impl FnMut(Event, &mut Context<'_>) + Send + Sync + 'static,
    ) -> Result<BehaviorId, TreeError> {
        self.add_behavior(id, callback)
    }

    /// Whether a behaviour is still attached. An action or a timer is until it is done.
    pub fn has_behavior(&self, id: BehaviorId) -> bool {
        self.behaviors.attached.contains_key(&id)
    }

    /// Ends a behaviour, and tells whether it was still attached.
    pub fn remove_behavior(&mut self, id: BehaviorId) -> bool {
        if let Some(events) = self.behaviors.queued.get_mut(&id) {
            events.clear();
        }
        self.behaviors.attached.remove(&id).is_some()
    }

    /// The behaviours of a node, oldest first.
    pub fn behaviors(&self, id: NodeId) -> Result<Vec<BehaviorId>, TreeError> {
        Ok(self.behaviors.of(self.tree.slot(id)?))
    }

    pub(super) fn has_running_behaviors(&self) -> bool {
        self.behaviors.attached.keys().any(|id| self.phase(id.slot).is_running())
    }

    /// Takes a subtree as far in as its parent is. A pass that is under way above it does the rest.
    pub(super) fn enter(&mut self, top: NodeId) {
        self.pass(top, |scene, id| {
            let may_enter = matches!(scene.parent_phase(id.slot), Phase::Entered | Phase::Running);
            let enters = may_enter && scene.has_exited(id.slot);
            if enters {
                scene.step(id, Phase::Entering, Event::Enter, Phase::Entered);
            }
            enters
        });
        self.pass(top, |scene, id| {
            let finishes = scene.parent_phase(id.slot) == Phase::Running && scene.phase(id.slot) == Phase::Entered;
            if finishes {
                scene.step(id, Phase::Running, Event::EnterTransitionFinished, Phase::Running);
            }
            finishes
        });
    }

    pub(super) fn exit(&mut self, top: NodeId) {
        // Unless a callback has put it back into a running tree, the subtree goes on leaving.
        let is_leaving = |scene: &Self, slot| {
            let parent = scene.tree.parent(slot).map(|parent| scene.phase(parent));
            slot == top.slot || !matches!(parent, Some(Phase::Entering | Phase::Entered | Phase::Running))
        };
        self.pass(top, |scene, id| {
            let is_in = matches!(scene.phase(id.slot), Phase::Entering | Phase::Entered | Phase::Running);
            if is_in && is_leaving(scene, id.slot) {
                scene.step(id, Phase::Exiting, Event::ExitTransitionStarted, Phase::Exiting);
            }
            true
        });
        self.pass(top, |scene, id| {
            if scene.phase(id.slot) == Phase::Exiting {
                scene.step(id, Phase::Leaving, Event::Exit, Phase::Out);
            }
            true
        });
    }

    pub(super) fn clean_up(&mut self, top: NodeId) {
        // Once more after any callback, which may have added a node where the pass had been.
        let mut may_have_grown = true;
        while may_have_grown {
            may_have_grown = false;
            self.pass(top, |scene, id| {
                if matches!(scene.phase(id.slot), Phase::Out | Phase::Leaving) {
                    may_have_grown |= !scene.behaviors.attached.is_empty();
                    scene.step(id, Phase::CleanedUp, Event::Cleanup, Phase::CleanedUp);
                }
                true
            });
        }
    }

    pub(super) fn has_exited(&self, slot: Slot) -> bool {
        matches!(self.phase(slot), Phase::Out | Phase::Leaving | Phase::CleanedUp)
    }

    /// Calls `visit` on a subtree, parents first, and goes on to a node's children if it returns `true`.
    /// Those are listed only then, so children that a callback adds are among them.
    fn pass(&mut self, top: NodeId, mut visit: impl FnMut(&mut Self, NodeId) -> bool) {
        let Ok(parent) = self.parent(top) else { return };
        let mut waiting = vec![(top, parent)];
        while let Some((id, parent)) = waiting.pop() {
            if self.parent(id) == Ok(parent) && visit(self, id) && self.contains(id) {
                let first = waiting.len();
                waiting.extend(self.tree.children(id.slot).map(|child| (self.tree.id(child), Some(id))));
                waiting[first..].reverse();
            }
        }
    }

    /// Sends `event` with the node in the phase `during`, then moves it on unless a callback has.
    fn step(&mut self, id: NodeId, during: Phase, event: Event, after: Phase) {
        self.set_phase(id.slot, during);
        if !self.behaviors.attached.is_empty() {
            self.broadcast(id.slot, event);
        }
        if self.contains(id) && self.phase(id.slot) == during {
            self.set_phase(id.slot, after);
        }
    }

    /// Queues the event for all first, so that each behaviour gets events in order even if an earlier one causes more.
    fn broadcast(&mut self, slot: Slot, event: Event) {
        let node = self.tree.id(slot);
        let mut called = Vec::new();
        for id in self.behaviors.of(slot) {
            if let Some(behavior) = self.enqueue(id, event) {
                called.push((id, behavior));
            }
        }
        if event == Event::Cleanup {
            self.behaviors.forget(slot);
        }
        for (id, behavior) in called {
            self.run_queued(node, id, behavior);
        }
    }

    fn deliver(&mut self, id: BehaviorId, event: Event) {
        if let Some(behavior) = self.enqueue(id, event) {
            self.run_queued(self.tree.id(id.slot), id, behavior);
        }
    }

    /// Queues an event, and takes the behaviour out to be called unless that is under way already.
    fn enqueue(&mut self, id: BehaviorId, event: Event) -> Option<Box<dyn Behavior>> {
        let place = self.behaviors.attached.get_mut(&id)?;
        self.behaviors.queued.entry(id).or_default().push_back(event);
        place.take()
    }

    /// Calls a behaviour with each event that is queued for it, then puts it back unless it was removed meanwhile.
    fn run_queued(&mut self, node: NodeId, id: BehaviorId, mut behavior: Box<dyn Behavior>) {
        while let Some(event) = self.behaviors.queued.get_mut(&id).and_then(VecDeque::pop_front) {
            behavior.on(event, &mut Context { scene: self, node, behavior: id });
        }
        self.behaviors.queued.remove(&id);
        if let Some(place) = self.behaviors.attached.get_mut(&id) {
            *place = Some(behavior);
        }
    }

    fn phase(&self, slot: Slot) -> Phase {
        self.tree.links(slot).phase
    }

    fn parent_phase(&self, slot: Slot) -> Phase {
        match self.tree.parent(slot) {
            Some(parent) => self.phase(parent),
            None if slot == ROOT => Phase::Running,
            None => Phase::Out,
        }
    }

    fn set_phase(&mut self, slot: Slot, phase: Phase) {
        let old = std::mem::replace(&mut self.tree.links_mut(slot).phase, phase);
        match (old.is_running(), phase.is_running()) {
            (false, true) => self.behaviors.running_nodes += 1,
            (true, false) => self.behaviors.running_nodes -= 1,
            _ => {}
        }
    }
}

impl Phase {
    fn is_running(self) -> bool {
        matches!(self, Self::Entered | Self::Running | Self::Exiting | Self::Leaving)
    }
}
