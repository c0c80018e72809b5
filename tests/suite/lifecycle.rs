//! Entering, exiting, and the behaviours that hear of it.

use std::sync::{Arc, Mutex};

use multiplane::{Action, Cleanup, Context, Event, Node, NodeId, Scene, Timer};

/// Records events as words: `+a` enter, `*a` enter finished, `/a` exit started, `-a` exit and `xa` cleanup.
/// `!` follows if the node is running.
#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<String>>>);

impl Log {
    fn node(&self, scene: &mut Scene, name: &str) -> NodeId {
        let node = scene.create(Node::new());
        let log = self.clone();
        let name = name.to_owned();
        let record = move |event, context: &mut Context<'_>| {
            let sign = match event {
                Event::Enter => '+',
                Event::EnterTransitionFinished => '*',
                Event::ExitTransitionStarted => '/',
                Event::Exit => '-',
                Event::Cleanup => 'x',
                Event::Tick(_) => return,
            };
            let running = if context.scene.is_running(context.node) == Ok(true) { "!" } else { "" };
            log.0.lock().unwrap().push(format!("{sign}{name}{running}"));
        };
        scene.on_event(node, record).unwrap();
        node
    }

    /// a has the children b and d, and b has c.
    fn family(&self, scene: &mut Scene) -> [NodeId; 4] {
        let [a, b, c, d] = ["a", "b", "c", "d"].map(|name| self.node(scene, name));
        for (parent, child) in [(a, b), (b, c), (a, d)] {
            scene.add_child(parent, child).unwrap();
        }
        [a, b, c, d]
    }

    fn take(&self) -> String {
        std::mem::take(&mut *self.0.lock().unwrap()).join(" ")
    }
}

fn running_scene() -> (Scene, Log) {
    let mut scene = Scene::default();
    scene.start();
    (scene, Log::default())
}

fn on(scene: &mut Scene, node: NodeId, wanted: Event, act: impl FnOnce(&mut Scene) + Send + Sync + 'static) {
    let mut act = Some(act);
    let callback = move |event, context: &mut Context<'_>| {
        if let Some(act) = act.take_if(|_| event == wanted) {
            act(context.scene);
        }
    };
    scene.on_event(node, callback).unwrap();
}

#[test]
fn each_event_is_a_whole_pass_with_parents_first() {
    let (mut scene, log) = running_scene();
    let [a, ..] = log.family(&mut scene);
    assert_eq!((log.take().as_str(), scene.attached_count()), ("", 1));
    scene.add_child(scene.root(), a).unwrap();
    assert_eq!((log.take().as_str(), scene.attached_count()), ("+a +b +c +d *a! *b! *c! *d!", 5));
    scene.remove(a, Cleanup::Yes).unwrap();
    assert_eq!((log.take().as_str(), scene.attached_count()), ("/a! /b! /c! /d! -a! -b! -c! -d! xa xb xc xd", 1));
}

#[test]
fn a_node_that_is_kept_enters_again() {
    let (mut scene, log) = running_scene();
    let a = log.node(&mut scene, "a");
    scene.add_child(scene.root(), a).unwrap();
    scene.remove(a, Cleanup::No).unwrap();
    scene.add_child(scene.root(), a).unwrap();
    assert_eq!(log.take(), "+a *a! /a! -a! +a *a!");
}

#[test]
fn a_node_added_during_an_enter_gets_each_event_once() {
    // To an ancestor that has entered, to the node that is entering, and to one that has yet to.
    for (parent, entering) in [(0, "+a +b +n +c +d"), (1, "+a +b +c +n +d"), (3, "+a +b +c +d +n")] {
        let (mut scene, log) = running_scene();
        let family = log.family(&mut scene);
        let new = log.node(&mut scene, "n");
        on(&mut scene, family[1], Event::Enter, move |scene| scene.add_child(family[parent], new).unwrap());
        scene.add_child(scene.root(), family[0]).unwrap();
        let events = log.take();
        assert!(events.starts_with(entering) && events.matches('n').count() == 2, "{events}");
    }
}

#[test]
fn a_node_removed_before_its_turn_never_enters() {
    let (mut scene, log) = running_scene();
    let [a, b, _, d] = log.family(&mut scene);
    on(&mut scene, b, Event::Enter, move |scene| scene.remove(d, Cleanup::Yes).unwrap());
    scene.add_child(scene.root(), a).unwrap();
    assert_eq!(log.take(), "+a +b xd +c *a! *b! *c!");
}

#[test]
fn whatever_callbacks_do_each_node_hears_a_sound_series_of_events() {
    let events =
        [Event::Enter, Event::EnterTransitionFinished, Event::ExitTransitionStarted, Event::Exit, Event::Cleanup];
    let sound = regex::Regex::new(r"^(\+\*?/-)*x$").unwrap();
    for seed in 0..3000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut scene, log) = running_scene();
        let names = ["a", "b", "c", "d", "e", "f"];
        let nodes = names.map(|name| log.node(&mut scene, name));
        let root = scene.root();
        let mut random_change = || {
            let node = nodes[random.usize(..6)];
            let parent = nodes.get(random.usize(..9)).copied().unwrap_or(root);
            let kind = random.u8(..8);
            // Many of these are refused, which is part of the test.
            let change = move |scene: &mut Scene| match kind {
                0 => drop(scene.remove(node, Cleanup::Yes)),
                1 => drop(scene.remove(node, Cleanup::No)),
                2 | 3 => drop(scene.remove(node, Cleanup::No).and_then(|()| scene.add_child(parent, node))),
                _ => drop(scene.add_child(parent, node)),
            };
            (nodes[random.usize(..6)], events[random.usize(..5)], change)
        };
        for (node, event, change) in [(); 8].map(|()| random_change()) {
            on(&mut scene, node, event, change);
        }
        for _ in 0..12 {
            random_change().2(&mut scene);
            let mut attached = 1;
            scene.visit(|scene, placed| {
                assert_eq!(scene.is_running(placed.id), Ok(true), "seed {seed}");
                attached += 1;
            });
            assert_eq!(scene.attached_count(), attached, "seed {seed}: {}", log.take());
        }
        while let Some(node) = nodes.into_iter().find(|&node| scene.contains(node)) {
            scene.remove(node, Cleanup::Yes).unwrap();
        }
        let heard = log.take();
        for name in names {
            let series: String = heard.split(' ').filter(|word| &word[1..2] == name).map(|word| &word[..1]).collect();
            assert!(sound.is_match(&series), "seed {seed}: {name} in {heard}");
        }
    }
}

#[test]
fn a_reload_ends_the_old_tree_and_starts_the_new_one() {
    let (mut scene, log) = running_scene();
    let old = log.node(&mut scene, "o");
    scene.add_child(scene.root(), old).unwrap();
    scene.advance(3.0);
    scene.view_mut().camera.x = 7.0;
    log.take();

    let mut next = Scene::default();
    let new = log.node(&mut next, "n");
    next.add_child(next.root(), new).unwrap();
    scene.reload(next);
    assert_eq!(log.take(), "/o! -o! xo +n *n!");
    assert_eq!((scene.time(), scene.view().camera.x, scene.contains(old)), (3.0, 7.0, false));
}

#[test]
fn exit_pauses_actions_and_timers_and_cleanup_ends_them() {
    let (mut scene, _) = running_scene();
    let node = scene.spawn(scene.root(), Node::new().with_tag(0)).unwrap();
    let action = scene.run_action(node, Action::MoveBy(10.0, (10.0, 0.0).into())).unwrap();
    let count = |context: &mut Context<'_>| {
        context.scene.edit(context.node, |node| node.set_tag(node.tag().unwrap() + 1)).unwrap();
    };
    let timer = scene.schedule(node, Timer::every(0.5), count).unwrap();
    let state = |scene: &Scene| scene.node(node).map(|node| (node.position().x, node.tag().unwrap())).unwrap();

    scene.advance(2.0);
    assert_eq!(state(&scene), (2.0, 4));
    scene.remove(node, Cleanup::No).unwrap();
    scene.advance(50.0);
    assert_eq!((state(&scene), scene.is_animated()), ((2.0, 4), false));
    scene.add_child(scene.root(), node).unwrap();
    scene.advance(1.0);
    assert_eq!((state(&scene), scene.is_animated()), ((3.0, 6), true));
    scene.remove(node, Cleanup::Yes).unwrap();
    assert!(!scene.has_behavior(action) && !scene.has_behavior(timer));
}

#[test]
fn a_timer_may_remove_its_own_node() {
    let (mut scene, log) = running_scene();
    let node = log.node(&mut scene, "a");
    scene.add_child(scene.root(), node).unwrap();
    scene
        .schedule(node, Timer::every(1.0), |context| context.scene.remove(context.node, Cleanup::Yes).unwrap())
        .unwrap();
    scene.advance(5.0);
    assert_eq!(log.take(), "+a *a! /a! -a! xa");
}
