//! What the GPU draws.
