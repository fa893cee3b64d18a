//! The render pass and the pipeline of a draw: triangles, no culling or blending, and a depth test of "less or equal".

use super::device::Device;
use super::objects::{LAYOUT, Object};
use crate::Error;
use crate::job::{Job, Resource};
use crate::number::Class;
use crate::reflect::{Place, Rows};
use ash::vk;

pub(super) struct Pass<'a> {
    pub device: &'a Device,
    pub job: &'a Job<'a>,
    /// One for each of the job's resources.
    pub objects: &'a [Object],
    pub screen: [u32; 2],
}

impl Pass<'_> {
    pub fn draw(
        &self,
        commands: vk::CommandBuffer,
        stages: &[vk::PipelineShaderStageCreateInfo<'_>],
        layout: vk::PipelineLayout,
        [vertices, instances]: [u32; 2],
    ) -> Result<(), Error> {
        let vulkan = &self.device.handle;
        let colors = self.color_references();
        let pass = self.render_pass(&colors)?;
        let pipeline = self.pipeline(stages, layout, pass, colors.len())?;
        let views: Vec<_> = self.targets().map(|(_, object)| object.image_view.image_view).collect();
        let info = vk::FramebufferCreateInfo::default().render_pass(pass).attachments(&views).layers(1);
        let framebuffer =
            unsafe { vulkan.create_framebuffer(&info.width(self.screen[0]).height(self.screen[1]), None) };
        let framebuffer = self.device.own(framebuffer, ash::Device::destroy_framebuffer)?;
        let begin = vk::RenderPassBeginInfo::default().render_pass(pass).framebuffer(framebuffer);
        unsafe {
            vulkan.cmd_begin_render_pass(commands, &begin.render_area(self.area()), vk::SubpassContents::INLINE);
            vulkan.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
            for (binding, (_, _, object)) in (0..).zip(self.vertex_inputs()) {
                vulkan.cmd_bind_vertex_buffers(commands, binding, &[object.buffer.buffer], &[0]);
            }
            vulkan.cmd_draw(commands, vertices, instances, 0, 0);
            vulkan.cmd_end_render_pass(commands);
        }
        Ok(())
    }

    fn area(&self) -> vk::Rect2D {
        vk::Extent2D { width: self.screen[0], height: self.screen[1] }.into()
    }

    /// The attachments, in the order of their numbers.
    fn targets(&self) -> impl Iterator<Item = (&Resource<'_>, &Object)> {
        self.job.resources.iter().zip(self.objects).filter(|(resource, _)| resource.variable.place.is_target())
    }

    /// The vertex buffers, in the order of their bindings.
    fn vertex_inputs(&self) -> impl Iterator<Item = (&str, Rows, &Object)> {
        self.job.resources.iter().zip(self.objects).filter_map(|(resource, object)| match resource.variable.place {
            Place::VertexInput(rows) => Some((resource.name.as_str(), rows, object)),
            _ => None,
        })
    }

    fn reference(&self, place: Place) -> vk::AttachmentReference {
        let index = self.targets().position(|(resource, _)| resource.variable.place == place);
        vk::AttachmentReference {
            attachment: index.map_or(vk::ATTACHMENT_UNUSED, |index| index as u32),
            layout: LAYOUT,
        }
    }

    /// One for each location up to the last that the shader writes.
    fn color_references(&self) -> Vec<vk::AttachmentReference> {
        let ends = self.targets().map(|(resource, _)| match resource.variable.place {
            Place::Color(location) => location + 1,
            _ => 0,
        });
        (0..ends.max().unwrap_or(0)).map(|location| self.reference(Place::Color(location))).collect()
    }

    fn render_pass(&self, colors: &[vk::AttachmentReference]) -> Result<vk::RenderPass, Error> {
        // The targets were cleared by their upload, so the default operations, load and store, are right.
        let describe = |(resource, _): (&Resource<'_>, _)| {
            let format = resource.settings.format.map_or(vk::Format::UNDEFINED, |format| format.vulkan);
            let attachment = vk::AttachmentDescription::default().format(format).samples(vk::SampleCountFlags::TYPE_1);
            attachment.initial_layout(LAYOUT).final_layout(LAYOUT)
        };
        let attachments: Vec<_> = self.targets().map(describe).collect();
        let depth = self.reference(Place::Depth);
        let subpasses = [vk::SubpassDescription::default().color_attachments(colors).depth_stencil_attachment(&depth)];
        let info = vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
        self.device.own(unsafe { self.device.handle.create_render_pass(&info, None) }, ash::Device::destroy_render_pass)
    }

    fn pipeline(
        &self,
        stages: &[vk::PipelineShaderStageCreateInfo<'_>],
        layout: vk::PipelineLayout,
        pass: vk::RenderPass,
        colors: usize,
    ) -> Result<vk::Pipeline, Error> {
        let (buffers, attributes) = self.vertex_layout()?;
        let input = vk::PipelineVertexInputStateCreateInfo::default().vertex_binding_descriptions(&buffers);
        let input = input.vertex_attribute_descriptions(&attributes);
        let assembly =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        // A negative height puts +y at the top, and clockwise triangles face the viewer, as in Direct3D.
        let [width, height] = self.screen.map(|length| length as f32);
        let viewports = [vk::Viewport { x: 0.0, y: height, width, height: -height, min_depth: 0.0, max_depth: 1.0 }];
        let scissors = [self.area()];
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().front_face(vk::FrontFace::CLOCKWISE);
        let raster = raster.line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default().depth_test_enable(true).depth_write_enable(true);
        let depth = depth.depth_compare_op(vk::CompareOp::LESS_OR_EQUAL);
        let writes = vec![
            vk::PipelineColorBlendAttachmentState::default()
                .color_write_mask(vk::ColorComponentFlags::RGBA);
            colors
        ];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&writes);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .layout(layout)
            .render_pass(pass);
        let created = unsafe { self.device.handle.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
        self.device.own_pipeline(created)
    }

    fn vertex_layout(
        &self,
    ) -> Result<(Vec<vk::VertexInputBindingDescription>, Vec<vk::VertexInputAttributeDescription>), Error> {
        let (mut buffers, mut attributes) = (Vec::new(), Vec::new());
        for (binding, (name, rows, _)) in (0..).zip(self.vertex_inputs()) {
            let is_offered = |&format: &vk::Format| {
                self.device.format_properties(format).buffer_features.contains(vk::FormatFeatureFlags::VERTEX_BUFFER)
            };
            let lacking = || Error::new(format!("{} cannot read the vertex input '{name}'", self.device.name));
            let format = vertex_format(rows).filter(is_offered).ok_or_else(lacking)?;
            buffers.push(vk::VertexInputBindingDescription::default().binding(binding).stride(rows.bytes() as u32));
            attributes.extend((0..rows.count).map(|row| {
                let (location, offset) = (rows.location + row, row * rows.row_bytes() as u32);
                vk::VertexInputAttributeDescription { location, binding, format, offset }
            }));
        }
        Ok((buffers, attributes))
    }
}

fn vertex_format(rows: Rows) -> Option<vk::Format> {
    use vk::Format as F;
    let by_components = match (rows.number.class, rows.number.bytes) {
        (Class::Float, 4) => [F::R32_SFLOAT, F::R32G32_SFLOAT, F::R32G32B32_SFLOAT, F::R32G32B32A32_SFLOAT],
        (Class::Signed, 4) => [F::R32_SINT, F::R32G32_SINT, F::R32G32B32_SINT, F::R32G32B32A32_SINT],
        (Class::Unsigned, 4) => [F::R32_UINT, F::R32G32_UINT, F::R32G32B32_UINT, F::R32G32B32A32_UINT],
        (Class::Float, 2) => [F::R16_SFLOAT, F::R16G16_SFLOAT, F::R16G16B16_SFLOAT, F::R16G16B16A16_SFLOAT],
        (Class::Signed, 2) => [F::R16_SINT, F::R16G16_SINT, F::R16G16B16_SINT, F::R16G16B16A16_SINT],
        (Class::Unsigned, 2) => [F::R16_UINT, F::R16G16_UINT, F::R16G16B16_UINT, F::R16G16B16A16_UINT],
        _ => return None,
    };
    by_components.get(rows.components as usize - 1).copied()
}
