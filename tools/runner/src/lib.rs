//! Runs SPIR-V on Vulkan.
