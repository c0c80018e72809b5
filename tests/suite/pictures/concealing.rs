//! Nodes that an editor hides, or leaves out beside a solo one.

use multiplane::{Editor, Loader, NodeId, Source};

use super::draw::Easel;

#[test]
fn hidden_nodes_are_neither_drawn_nor_picked_and_keep_their_properties() {
    let mut easel = Easel::new();
    easel.folder.write(
        "scene.ron",
        r##"Scene(design_size: (8, 8), children: [(fill: "#0000ff", size: (8, 8)), (fill: "#ff0000", size: (8, 8))])"##,
    );
    let mut editor = Editor::new(Loader::default().open(&Source::File(easel.folder.path("scene.ron")))).unwrap();
    let children: Vec<NodeId> = editor.scene().children(editor.scene().root()).unwrap().collect();
    let [blue, red] = children[..] else { panic!("{children:?}") };
    let mut assert_shows = |editor: &mut Editor, node: NodeId, color: [u8; 4]| {
        assert_eq!(easel.picture(editor.scene_mut())[(4, 4)].0, color);
        assert_eq!(editor.scene_mut().pick((4.0, 4.0).into()), Some(node));
        assert!(editor.scene().node(red).unwrap().visible());
    };

    editor.toggle_hidden(red);
    assert_shows(&mut editor, blue, [0, 0, 255, 255]);
    editor.toggle_hidden(red);
    assert_shows(&mut editor, red, [255, 0, 0, 255]);
    editor.toggle_solo(blue);
    assert_shows(&mut editor, blue, [0, 0, 255, 255]);
    editor.toggle_solo(blue);
    assert_shows(&mut editor, red, [255, 0, 0, 255]);
}
