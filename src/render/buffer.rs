//! A GPU buffer that grows with what is written to it.

use bytemuck::Pod;

use super::DrawError;

pub(super) struct Buffer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    label: &'static str,
    pub inner: wgpu::Buffer,
    /// Bytes written since this was last reset.
    pub uploaded: usize,
}

impl Buffer {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, label: &'static str, usage: wgpu::BufferUsages) -> Self {
        let inner = create(device, label, usage | wgpu::BufferUsages::COPY_DST, 16 << 10);
        Self { device: device.clone(), queue: queue.clone(), label, inner, uploaded: 0 }
    }

    /// Makes the buffer hold `values`, of which the first `unchanged` are there already.
    /// Tells whether that took a new buffer.
    pub fn write<T: Pod>(&mut self, values: &[T], unchanged: usize) -> Result<bool, DrawError> {
        let needed = size_of_val(values) as u64;
        let limit = self.device.limits().max_buffer_size;
        if needed > limit {
            return Err(DrawError::TooManyQuads);
        }
        let grows = needed > self.inner.size();
        if grows {
            self.inner = create(&self.device, self.label, self.inner.usage(), (needed * 3 / 2).min(limit) & !3);
        }
        let unchanged = if grows { 0 } else { unchanged };
        let bytes: &[u8] = bytemuck::cast_slice(&values[unchanged..]);
        if !bytes.is_empty() {
            self.queue.write_buffer(&self.inner, (unchanged * size_of::<T>()) as u64, bytes);
            self.uploaded += bytes.len();
        }
        Ok(grows)
    }
}

fn create(device: &wgpu::Device, label: &str, usage: wgpu::BufferUsages, size: u64) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false })
}
