//! Drawing a scene one range of depths at a time, in one pass.

use image::RgbaImage;
use multiplane::{Color, Gpu, Renderer, wgpu};

use super::{
    art::noise,
    compare::{EXACT, assert_alike, assert_pixels},
    draw::Easel,
};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const SIZE: wgpu::Extent3d = wgpu::Extent3d { width: 128, height: 128, depth_or_array_layers: 1 };
const CLEAR: [u8; 4] = [0; 4];
const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

/// Blue hills over the whole view, and green grass that hides their lower half.
const MEADOW: &str = r##"design_size: (128, 128), children: [(layers: [
    (fill: "#0000ff", size: (128, 128), ratio: 0.5),
    (fill: "#00ff00", size: (128, 64), ratio: 1),
])]"##;

#[test]
fn the_ranges_one_after_another_give_the_whole_picture() {
    let easel = Easel::new();
    easel.folder.paint("art.png", 24, 24, noise);
    let mut scene = easel.open(
        r##"design_size: (128, 96), policy: ShowAll, children: [
            (layers: [
                (image: "art.png", size: (64, 96), ratio: 0, repeat: X),
                (ratio: 0.3, children: [(image: "art.png", position: (20, 30)), (image: "art.png", position: (70, 50))]),
                (fill: "#80402080", size: (90, 60), ratio: 0.5, blend: Multiply),
                (fill: "#20a040", size: (300, 32), ratio: 1),
                (ratio: 1.2, children: [(image: "art.png", position: (50, 20))]),
            ]),
            (image: "art.png", position: (100, 80)),
        ]"##,
    );
    scene.set_window((SIZE.width, SIZE.height));
    let mut renderer = new_renderer(&easel.gpu);
    for boundaries in [&[0.4][..], &[1.1], &[0.3, 0.5, 1.0, f64::INFINITY], &[1.0, -5.0, 0.2]] {
        renderer.prepare(&mut scene);
        let whole = draw_pass(&easel.gpu, |pass| renderer.draw(pass));

        let stats = renderer.prepare_ranges(&mut scene, boundaries);
        assert!(stats.upload_bytes < 24 * 24 * 4 + stats.quads * 100, "a texture was uploaded again: {stats:?}");
        let in_ranges = draw_pass(&easel.gpu, |pass| {
            for range in 0..=boundaries.len() {
                renderer.draw_range(pass, range);
            }
        });
        assert_alike(&format!("{boundaries:?}"), &in_ranges, &whole, EXACT);
        assert_alike("all at once", &draw_pass(&easel.gpu, |pass| renderer.draw(pass)), &whole, EXACT);
    }
}

#[test]
fn what_is_drawn_between_two_ranges_lies_between_them() {
    let easel = Easel::new();
    let mut meadow = easel.open(MEADOW);
    let mut player = easel.open(r##"design_size: (128, 128), children: [(fill: "#ff0000", size: (32, 96))]"##);
    let mut renderer = new_renderer(&easel.gpu);
    let mut game = new_renderer(&easel.gpu);
    renderer.prepare_ranges(&mut meadow, &[0.8]);
    game.prepare(&mut player);
    let picture = draw_pass(&easel.gpu, |pass| {
        renderer.draw_range(pass, 0);
        game.draw(pass);
        renderer.draw_range(pass, 1);
    });
    assert_pixels("between", &picture, EXACT, |x, y| match (x, y) {
        (_, 64..) => GREEN,
        (..32, 32..) => RED,
        _ => BLUE,
    });
}

#[test]
fn a_range_alone_has_what_other_ranges_would_hide() {
    let easel = Easel::new();
    let mut scene = easel.open(MEADOW);
    let mut renderer = new_renderer(&easel.gpu);
    renderer.prepare_ranges(&mut scene, &[1.0]);
    let alone = |range| draw_pass(&easel.gpu, |pass| renderer.draw_range(pass, range));
    assert_pixels("hills", &alone(0), EXACT, |_, _| BLUE);
    assert_pixels("grass", &alone(1), EXACT, |_, y| if y < 64 { CLEAR } else { GREEN });
    assert_pixels("no such range", &alone(2), EXACT, |_, _| CLEAR);
}

#[test]
fn small_sprites_follow_a_boundary_that_moves() {
    let easel = Easel::new();
    let mut scene =
        easel.open(r##"design_size: (128, 128), children: [(layers: [(fill: "#ff0000", size: (4, 4), ratio: 0.5)])]"##);
    let mut renderer = new_renderer(&easel.gpu);
    for (boundary, expected) in [(0.6, RED), (0.4, CLEAR), (0.6, RED)] {
        renderer.prepare_ranges(&mut scene, &[boundary]);
        let behind = draw_pass(&easel.gpu, |pass| renderer.draw_range(pass, 0));
        assert_eq!(behind[(1, 126)].0, expected, "below {boundary}");
    }
}

fn new_renderer(gpu: &Gpu) -> Renderer {
    Renderer::new(&gpu.device, &gpu.queue, FORMAT)
}

/// The result of one render pass on a clear target.
fn draw_pass(Gpu { device, queue, .. }: &Gpu, draw: impl FnOnce(&mut wgpu::RenderPass<'_>)) -> RgbaImage {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: SIZE,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(SIZE.width * SIZE.height * 4),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    draw(&mut Renderer::begin_pass(&mut encoder, &texture.create_view(&Default::default()), Color(CLEAR)));
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(SIZE.width * 4), ..Default::default() };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), wgpu::TexelCopyBufferInfo { buffer, layout }, SIZE);
    queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., |_| {});
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    RgbaImage::from_raw(SIZE.width, SIZE.height, buffer.get_mapped_range(..).unwrap().to_vec()).unwrap()
}
