//! Where nodes end up, after layout, actions, parallax and the view.

use glam::{DAffine2, DAffine3, DVec2, DVec3, Vec4};

use super::{
    NodeId, ROOT, Rect, Scene, Slot, TreeError,
    pose::{Motion, Pose},
};

/// A node as it is displayed. "World" is the root's space. Of a repeating layer, this is the copy
/// at the parallax formula's position.
#[derive(Clone, Debug, PartialEq)]
pub struct Placed {
    /// The node.
    pub id: NodeId,
    /// The number of its ancestors.
    pub depth: usize,
    /// In the parent's space.
    pub position: DVec2,
    /// The content size.
    pub size: DVec2,
    /// From the node's space to the world.
    pub transform: DAffine3,
    /// The displayed red, green, blue and opacity.
    pub color: Vec4,
    /// `false` if the node or an ancestor is hidden, or the dolly has passed its layer.
    pub visible: bool,
}

impl Placed {
    /// The local points (0, 0), (w, 0), (w, h) and (0, h), in the world.
    pub fn corners(&self) -> [DVec3; 4] {
        let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y];
        corners.map(|corner| self.transform.transform_point3((corner * self.size).extend(0.0)))
    }

    /// The smallest upright rectangle in the world that holds the corners.
    pub fn bounding_box(&self) -> Rect {
        Rect::around(self.corners().map(DVec3::truncate))
    }

    /// Converts a point of the node's space to the world.
    pub fn to_world(&self, point: DVec2) -> DVec2 {
        self.flat().transform_point2(point)
    }

    /// Converts a point of the world to the node's space. `None` if the node is squeezed flat.
    pub fn to_local(&self, point: DVec2) -> Option<DVec2> {
        let flat = self.flat();
        (flat.matrix2.determinant() != 0.0).then(|| flat.inverse().transform_point2(point))
    }

    /// Whether a point of the world lies in the node's box.
    pub fn contains(&self, point: DVec2) -> bool {
        self.to_local(point).is_some_and(|local| local.cmpge(DVec2::ZERO).all() && local.cmplt(self.size).all())
    }

    fn flat(&self) -> DAffine2 {
        let DAffine3 { matrix3, translation } = self.transform;
        DAffine2::from_cols(matrix3.x_axis.truncate(), matrix3.y_axis.truncate(), translation.truncate())
    }
}

/// What is worked out for each node on the way down the tree, from its parent's.
struct Inherited {
    pose: Pose,
    motion: Motion,
    /// What the camera and the clock add to its position. 0 unless it has a motion of its own.
    drift: DVec2,
}

impl Inherited {
    const NONE: Self = Self { pose: Pose::NONE, motion: Motion::STILL, drift: DVec2::ZERO };
}

impl Scene {
    /// Where one node is displayed.
    ///
    /// ```
    /// use multiplane::{Layer, Node, Scene};
    /// let mut scene = Scene::default();
    /// let world = scene.spawn(scene.root(), Node::new_parallax())?;
    /// let hills = scene.spawn(world, Node::new().with_layer(Layer::new((0.5, 0.0), (0.0, 40.0))))?;
    /// scene.view_mut().camera.x = 100.0;
    /// assert_eq!(scene.placed(hills)?.to_world((0.0, 0.0).into()), (-50.0, 40.0).into());
    /// # Ok::<(), multiplane::TreeError>(())
    /// ```
    pub fn placed(&mut self, id: NodeId) -> Result<Placed, TreeError> {
        let slot = self.tree.slot(id)?;
        self.solve();
        let inherited = self.descent(slot).fold(Inherited::NONE, |parent, slot| self.inherit(slot, &parent));
        Ok(self.display(slot, self.tree.lineage(slot).count() - 1, &inherited))
    }

    /// Calls `visit` for every node under the root, parents first and siblings in order of arrival.
    pub fn visit(&mut self, mut visit: impl FnMut(&Self, Placed)) {
        self.solve();
        let mut stack = vec![self.inherit(ROOT, &Inherited::NONE)];
        for (slot, depth) in self.tree.walk(ROOT).skip(1) {
            stack.truncate(depth);
            stack.push(self.inherit(slot, &stack[depth - 1]));
            visit(self, self.display(slot, depth, &stack[depth]));
        }
    }

    /// The nodes that have something to draw and are not hidden, from the back to the front.
    pub fn draw_order(&mut self) -> Vec<NodeId> {
        let mut drawn = vec![false; self.tree.slots()];
        self.visit(|scene, Placed { id, visible, .. }| {
            drawn[id.slot as usize] = visible && scene.node_at(id.slot).draws()
        });
        let order = self.tree.draw_order().into_iter();
        order.filter(|&slot| drawn[slot as usize]).map(|slot| self.tree.id(slot)).collect()
    }

    fn inherit(&self, slot: Slot, parent: &Inherited) -> Inherited {
        let own = parent.motion.of_child(self.tree.node(slot), &parent.pose);
        Inherited {
            pose: self.pose(slot, &parent.pose),
            motion: own.unwrap_or(parent.motion),
            drift: own.map_or(DVec2::ZERO, |own| own.own_shift(&parent.motion, self)),
        }
    }

    fn display(&self, slot: Slot, depth: usize, Inherited { pose, motion, drift }: &Inherited) -> Placed {
        let displacement = self.plane_transform(motion);
        Placed {
            id: self.tree.id(slot),
            depth,
            position: pose.position + drift,
            size: self.tree.node(slot).size(),
            transform: displacement.unwrap_or_else(|| motion.shift(self)) * pose.transform,
            color: pose.color,
            visible: pose.visible && displacement.is_some(),
        }
    }
}
