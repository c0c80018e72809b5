//! Reading a texture's pixels back from the GPU.

use super::{DrawError, gpu::catch_errors};

/// Waits for all that has been submitted, and gives `visit` each row of `texture` with its number.
pub(super) fn read_rows(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    texture: &wgpu::Texture,
    mut visit: impl FnMut(usize, &[[u8; 4]]),
) -> Result<(), DrawError> {
    let stride = (texture.width() * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = catch_errors(device, || {
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("multiplane readback"),
            size: u64::from(stride * texture.height()),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let mut encoder = device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        queue.submit([encoder.finish()]);
        // A failure shows when the range is asked for.
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        buffer
    })?;
    wait(device)?;
    let bytes = buffer.get_mapped_range(..).map_err(|error| DrawError::Gpu(error.to_string()))?;
    for (y, row) in bytes.chunks(stride as usize).enumerate() {
        visit(y, &row.as_chunks().0[..texture.width() as usize]);
    }
    Ok(())
}

pub(super) fn wait(device: &wgpu::Device) -> Result<(), DrawError> {
    let polled = device.poll(wgpu::PollType::wait_indefinitely());
    polled.map(drop).map_err(|error| DrawError::Gpu(error.to_string()))
}
