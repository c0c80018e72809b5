//! Layer effects. A layer that has some becomes a group, with a layer of pixels for each.

use glam::{IVec2, Vec2};

use super::{
    File, Result, descriptor::Descriptor, fills::Fill, layers::BareLayer, modes, reader::Bounds, sections::Record,
    shape::Shape,
};
use crate::{
    art::painting::{Mask, Mix, Paint, PaintLayer},
    base::Blend,
};

/// The resource that has the angle of the light.
const GLOBAL_ANGLE: u16 = 1037;

/// From the back to the front: the name of its layer, its key, and the key of a list of several.
const KINDS: [(Kind, &str, &str, &str); 9] = [
    (Kind::DropShadow, "Drop Shadow", "DrSh", "dropShadowMulti"),
    (Kind::OuterGlow, "Outer Glow", "OrGl", "outerGlowMulti"),
    (Kind::OuterStroke, "Outer Stroke", "FrFX", "frameFXMulti"),
    (Kind::Overlay, "Pattern Overlay", "patternFill", "patternFillMulti"),
    (Kind::Overlay, "Gradient Overlay", "GrFl", "gradientFillMulti"),
    (Kind::Overlay, "Color Overlay", "SoFi", "solidFillMulti"),
    (Kind::InnerGlow, "Inner Glow", "IrGl", "innerGlowMulti"),
    (Kind::InnerShadow, "Inner Shadow", "IrSh", "innerShadowMulti"),
    (Kind::InnerStroke, "Inner Stroke", "FrFX", "frameFXMulti"),
];

/// Those of one layer.
pub(super) struct Effects<'a> {
    settings: Descriptor<'a>,
    /// Where the layer's patterns start.
    anchor: Vec2,
    /// Whether overlays and the inner glow are blended as part of the layer's paint.
    joins_paint: bool,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Kind {
    DropShadow,
    OuterGlow,
    OuterStroke,
    /// This and those after it lie within the layer's paint.
    Overlay,
    InnerGlow,
    InnerShadow,
    InnerStroke,
}

/// One effect that is switched on.
struct Effect<'a> {
    kind: Kind,
    name: &'static str,
    settings: &'a Descriptor<'a>,
}

impl<'a> Effects<'a> {
    /// `None` if there are none to draw. What cannot be drawn is noted in `layer`.
    pub fn of(record: &Record<'a>, layer: &mut PaintLayer) -> Option<Self> {
        let mut block = record.blocks.first_of(&[b"lmfx", b"lfx2", b"lfxs"])?;
        let Some(settings) = block.skip(4).ok().and_then(|()| Descriptor::read(block)) else {
            layer.undrawn.push("layer effects in an unknown form");
            return None;
        };
        if settings.flag("masterFXSwitch") == Some(false) {
            return None;
        }
        for (key, what) in [("ebbl", "a bevel"), ("ChFX", "a satin effect")] {
            if settings.object(key).is_some_and(is_on) {
                layer.undrawn.push(what);
            }
        }
        let anchor = record.blocks.get(b"fxrp").and_then(|mut block| Some([block.f64().ok()?, block.f64().ok()?]));
        let anchor = glam::DVec2::from(anchor.unwrap_or_default()).as_vec2();
        let effects = Self { settings, anchor, joins_paint: record.blocks.byte(b"infx") == Some(1) };
        if effects.all().is_empty() { None } else { Some(effects) }
    }

    /// From the back to the front.
    fn all(&self) -> Vec<Effect<'_>> {
        let mut all = Vec::new();
        for (kind, name, key, list_key) in KINDS {
            let key = if self.settings.object(list_key).is_some() { list_key } else { key };
            let switched_on = self.settings.objects(key).rev().filter(|settings| is_on(settings));
            all.extend(switched_on.map(|settings| Effect { kind, name, settings }).filter(Effect::has_width));
        }
        all
    }
}

fn is_on(settings: &Descriptor<'_>) -> bool {
    settings.flag("enab") == Some(true)
}

impl File<'_> {
    /// The layer followed by those `clipped` to it, or one group of them all and its effects.
    pub(super) fn with_effects(&self, bare: BareLayer<'_>, clipped: Vec<PaintLayer>) -> Result<Vec<PaintLayer>> {
        let BareLayer { mut layer, fill_opacity, effects } = bare;
        let Some((effects, silhouette)) =
            effects.and_then(|effects| Some((effects, layer.silhouette(self.sections.canvas)?)))
        else {
            modes::apply_fill_opacity(&mut layer, fill_opacity);
            return Ok(std::iter::once(layer).chain(clipped).collect());
        };
        let mut group = PaintLayer::new(&layer.name, Paint::still(None));
        group.mix = Mix::PassThrough;
        group.is_indivisible = true;
        group.visible = std::mem::replace(&mut layer.visible, true);
        group.is_clipped = std::mem::take(&mut layer.is_clipped);
        group.opacity = std::mem::replace(&mut layer.opacity, 1.0);
        modes::apply_fill_opacity(&mut layer, fill_opacity);
        // Effects that are clipped to the paint keep its soft edge, but take on its opacity and blend mode too.
        let is_solid = fill_opacity == 1.0 && matches!(layer.mix, Mix::NORMAL | Mix::PassThrough);
        let mut behind = Vec::new();
        let mut on_paint = Vec::new();
        let mut in_front = Vec::new();
        for effect in effects.all() {
            let joins_paint = effects.joins_paint && matches!(effect.kind, Kind::Overlay | Kind::InnerGlow);
            match self.effect_layer(&effect, &silhouette, effects.anchor, is_solid || joins_paint)? {
                Some(drawn) if joins_paint => on_paint.push(drawn),
                Some(drawn) if effect.is_inner() => in_front.push(drawn),
                Some(drawn) => behind.push(drawn),
                None => layer.undrawn.push("an effect with a rare kind of paint"),
            }
        }
        group.paint = Paint::Group([behind, vec![layer], on_paint, clipped, in_front].concat());
        Ok(vec![group])
    }

    fn effect_layer(
        &self,
        effect: &Effect<'_>,
        silhouette: &Mask,
        anchor: Vec2,
        is_solid: bool,
    ) -> Result<Option<PaintLayer>> {
        let paint_bounds = Bounds { origin: silhouette.origin, size: silhouette.values.dimensions().into() };
        let is_glow = matches!(effect.kind, Kind::OuterGlow | Kind::InnerGlow);
        let fill =
            Fill::read(effect.settings, self, paint_bounds).filter(|fill| !is_glow || matches!(fill, Fill::Color(_)));
        let Some(fill) = fill.map(|fill| fill.anchored(effect.settings, anchor)) else { return Ok(None) };
        let global_angle = self.sections.resource(GLOBAL_ANGLE).and_then(|mut resource| resource.i32().ok());
        let shape = effect.shape(Shape::around(silhouette, effect.reach(), &self.budget)?, global_angle);
        let painted = |at: IVec2| f32::from(silhouette.value(at)) / 255.0;
        let hides_outer = !is_solid && effect.settings.flag("layerConceals").unwrap_or(true);
        let cel = match effect.is_inner() {
            true if is_solid => fill.cel(paint_bounds, |at| shape.value(at)),
            true => fill.cel(paint_bounds, |at| shape.value(at) * painted(at)),
            false if hides_outer => fill.cel(shape.bounds, |at| shape.value(at) * (1.0 - painted(at))),
            false => fill.cel(shape.bounds, |at| shape.value(at)),
        };
        let mut layer = PaintLayer::new(effect.name, Paint::still(Some(cel)));
        layer.is_clipped = effect.is_inner() && is_solid;
        layer.mix = match (modes::mix(effect.settings.choice("Md")), fill) {
            // These come to the same, and need no backdrop.
            (Mix::Blend(Blend::Multiply), Fill::Color([0, 0, 0])) => Mix::NORMAL,
            (Mix::Blend(Blend::Screen), Fill::Color([255, 255, 255])) => Mix::NORMAL,
            (mix, _) => mix,
        };
        modes::apply_fill_opacity(&mut layer, effect.settings.fraction("Opct").unwrap_or(1.0).clamp(0.0, 1.0));
        Ok(Some(layer))
    }
}

impl Effect<'_> {
    fn is_inner(&self) -> bool {
        self.kind >= Kind::Overlay
    }

    /// A stroke may lie on one side of the edge only.
    fn has_width(&self) -> bool {
        !matches!(self.kind, Kind::OuterStroke | Kind::InnerStroke) || self.reach() > 0.0
    }

    /// How far from the edge of the paint it goes, in pixels.
    fn reach(&self) -> f32 {
        let width = self.settings.number("Sz").unwrap_or(0.0);
        match (self.kind, self.settings.choice("Styl")) {
            (Kind::OuterStroke, b"InsF" | b"insetFrame") | (Kind::InnerStroke, b"OutF" | b"outsetFrame") => 0.0,
            (Kind::OuterStroke | Kind::InnerStroke, b"CtrF" | b"centeredFrame") => width / 2.0,
            (Kind::OuterStroke | Kind::InnerStroke, _) => width,
            _ => self.settings.number("blur").unwrap_or(0.0),
        }
    }

    /// Where it shows, from where the layer has `paint`.
    fn shape(&self, paint: Shape, global_angle: Option<i32>) -> Shape {
        match self.kind {
            Kind::DropShadow => self.softened(paint).moved(self.offset(global_angle)),
            Kind::InnerShadow => self.softened(paint.inverted()).moved(self.offset(global_angle)),
            Kind::OuterGlow => self.glow(paint),
            Kind::InnerGlow if matches!(self.settings.choice("glwS"), b"SrcC" | b"centerGlow") => {
                self.glow(paint.inverted()).inverted()
            }
            Kind::InnerGlow => self.glow(paint.inverted()),
            Kind::OuterStroke => paint.grown(self.reach()),
            Kind::InnerStroke => paint.inverted().grown(self.reach()),
            Kind::Overlay => paint.map(|_| 1.0),
        }
    }

    /// Of its reach, the spread is solid and the rest fades.
    fn softened(&self, shape: Shape) -> Shape {
        let solid = (self.reach() * self.settings.fraction("Ckmt").unwrap_or(0.0)).round();
        shape.grown(solid).blurred(self.reach() - solid)
    }

    fn glow(&self, shape: Shape) -> Shape {
        let range = self.settings.fraction("Inpr").unwrap_or(0.5).max(0.01);
        self.softened(shape).map(|value| (value / range).min(1.0))
    }

    /// Of a shadow, which falls away from the light.
    fn offset(&self, global_angle: Option<i32>) -> IVec2 {
        let shared = global_angle.filter(|_| self.settings.flag("uglg") == Some(true));
        let degrees = shared.map(|degrees| degrees as f32).or(self.settings.number("lagl")).unwrap_or(120.0);
        let distance = self.settings.number("Dstn").unwrap_or(0.0);
        (-Vec2::from_angle(-degrees.to_radians()) * distance).round().as_ivec2()
    }
}
