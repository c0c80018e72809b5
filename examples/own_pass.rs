//! Draws a scene in a game's own render pass, with the game's device and depth buffer, and its player between the layers.
//!
//! `cargo run --example own_pass -- scenes/demo.ron frame.png`

use std::error::Error;

use multiplane::{Renderer, TargetFormat, image, wgpu};

const SIZE: wgpu::Extent3d = wgpu::Extent3d { width: 1280, height: 720, depth_or_array_layers: 1 };
/// Scenes blend on sRGB values, so the target is a plain `Unorm` one.
const COLOR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// Layers of a lower X ratio lie behind the player, and the others in front. In the demo, only the nearest does.
const PLAYER_DEPTH: f64 = 0.8;

/// Stands in for the game's player: one triangle.
const PLAYER: &str = "
@vertex fn vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    var corners = array(vec2f(-0.06, -0.95), vec2f(0.06, -0.95), vec2f(0.0, -0.5));
    return vec4f(corners[corner], 0.5, 1.0);
}
@fragment fn fragment() -> @location(0) vec4f { return vec4f(1.0, 0.3, 0.2, 1.0); }";

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let (Some(path), Some(output)) = (arguments.next(), arguments.next()) else {
        return Err("name a scene and the picture to write".into());
    };

    // What the game has already.
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let color = attachment(&device, COLOR);
    let depth = attachment(&device, DEPTH);
    let player = player_pipeline(&device);

    // Once, as the level loads.
    let mut scene = multiplane::open(path)?;
    let mut renderer = Renderer::new(&device, &queue, TargetFormat { color: COLOR, depth: Some(DEPTH), samples: 1 });
    scene.set_window((SIZE.width, SIZE.height));
    scene.start();

    for _ in 0..30 {
        // Each frame: move the scene, prepare it once, and draw each range of depths where it belongs in the pass.
        scene.view_mut().camera.x += 4.0;
        scene.advance(1.0 / 60.0);
        renderer.prepare_ranges(&mut scene, &[PLAYER_DEPTH]);

        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = begin_pass(&mut encoder, &color, &depth);
        renderer.draw_range(&mut pass, 0);
        pass.set_pipeline(&player);
        pass.draw(0..3, 0..1);
        renderer.draw_range(&mut pass, 1);
        drop(pass);
        queue.submit([encoder.finish()]);
    }

    let pixels = read_back(&device, &queue, color.texture())?;
    Ok(image::save_buffer(output, &pixels, SIZE.width, SIZE.height, image::ColorType::Rgba8)?)
}

fn attachment(device: &wgpu::Device, format: wgpu::TextureFormat) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: SIZE,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    };
    device.create_texture(&descriptor).create_view(&Default::default())
}

fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color: &wgpu::TextureView,
    depth: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    let color = wgpu::RenderPassColorAttachment {
        view: color,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    let far = wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Discard };
    let depth = wgpu::RenderPassDepthStencilAttachment { view: depth, depth_ops: Some(far), stencil_ops: None };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(color)],
        depth_stencil_attachment: Some(depth),
        ..Default::default()
    })
}

fn player_pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl(PLAYER.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(COLOR.into())],
        }),
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn read_back(device: &wgpu::Device, queue: &wgpu::Queue, texture: &wgpu::Texture) -> Result<Vec<u8>, Box<dyn Error>> {
    let size = u64::from(SIZE.width * SIZE.height * 4);
    let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
    let buffer = &device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(SIZE.width * 4), ..Default::default() };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(texture.as_image_copy(), wgpu::TexelCopyBufferInfo { buffer, layout }, SIZE);
    queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., |_| {});
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(buffer.get_mapped_range(..)?.to_vec())
}
