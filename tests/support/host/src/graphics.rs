//! Graphics pipelines and render passes.

use std::sync::Arc;

use ash::vk;

use crate::shader::{Layout, Pipeline, PipelineKey, Shader};
use crate::{Commands, DepthTarget, Gpu, NO_OWNER, OwnerTarget, owned::Owned};

/// What makes two render passes compatible.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Attachments {
    depth: vk::Format,
    samples: vk::SampleCountFlags,
    owners: bool,
}

impl Attachments {
    pub fn of(depth: &DepthTarget, owners: Option<&OwnerTarget>) -> Self {
        let shape = depth.attachment.image().shape();
        Self { depth: shape.format, samples: vk::SampleCountFlags::from_raw(shape.samples), owners: owners.is_some() }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct GraphicsState {
    /// WGSL with the entry points `vertex` and `fragment`.
    pub source: &'static str,
    /// The one stage that has bindings and constants. The vertex stage also gets a buffer of positions.
    pub bound_stage: vk::ShaderStageFlags,
    pub attachments: Attachments,
    pub topology: vk::PrimitiveTopology,
    pub compare: vk::CompareOp,
    pub sample_mask: u32,
    /// The winding of front faces, if back faces are culled.
    pub front: Option<vk::FrontFace>,
}

impl Gpu {
    pub(crate) fn graphics_pipeline(&self, state: GraphicsState) -> Arc<Pipeline> {
        self.pipelines.get(PipelineKey::Graphics(state), || self.create_graphics_pipeline(state))
    }

    fn create_graphics_pipeline(&self, state: GraphicsState) -> Pipeline {
        let shader = Shader::parse(state.source);
        let layout = shader.layout(self, state.bound_stage);
        let has_positions = state.bound_stage == vk::ShaderStageFlags::VERTEX;
        let vertex = shader.module(self, naga::ShaderStage::Vertex, "vertex");
        let fragment = (state.attachments.owners || !has_positions)
            .then(|| shader.module(self, naga::ShaderStage::Fragment, "fragment"));
        let stage = |stage, module| vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module);
        let mut stages = vec![stage(vk::ShaderStageFlags::VERTEX, vertex.raw).name(c"vertex")];
        stages
            .extend(fragment.iter().map(|module| stage(vk::ShaderStageFlags::FRAGMENT, module.raw).name(c"fragment")));
        self.link(&stages, layout, state)
    }

    pub(crate) fn link(
        &self,
        stages: &[vk::PipelineShaderStageCreateInfo],
        layout: Layout,
        state: GraphicsState,
    ) -> Pipeline {
        let buffers = [vk::VertexInputBindingDescription::default().stride(size_of::<[f32; 3]>() as u32)];
        let attributes = [vk::VertexInputAttributeDescription::default().format(vk::Format::R32G32B32_SFLOAT)];
        let mut input = vk::PipelineVertexInputStateCreateInfo::default();
        if state.bound_stage == vk::ShaderStageFlags::VERTEX {
            input = input.vertex_binding_descriptions(&buffers).vertex_attribute_descriptions(&attributes);
        }
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(state.topology);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let mut raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        if let Some(front) = state.front {
            raster = raster.cull_mode(vk::CullModeFlags::BACK).front_face(front);
        }
        let mask = [state.sample_mask];
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(state.attachments.samples)
            .sample_mask(&mask);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(state.compare);
        let colours =
            [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend =
            vk::PipelineColorBlendStateCreateInfo::default().attachments(&colours[..state.attachments.owners.into()]);
        let dynamic = [vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR];
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic);
        let pass = self.render_pass(state.attachments, vk::AttachmentLoadOp::LOAD);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(layout.raw.raw)
            .render_pass(pass.raw);
        // SAFETY: `info` is complete, and its layout was derived from the shader.
        let created = unsafe { self.device().create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
        let raw = self.own(created.map(|pipelines| pipelines[0]).map_err(|(_, error)| error));
        Pipeline { raw, bind_point: vk::PipelineBindPoint::GRAPHICS, layout }
    }

    /// It has no dependency and changes no layout, so it synchronises nothing by itself.
    fn render_pass(&self, attachments: Attachments, load: vk::AttachmentLoadOp) -> Owned<vk::RenderPass> {
        let depth =
            vk::AttachmentReference { attachment: 0, layout: vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL };
        let owners = [vk::AttachmentReference { attachment: 1, layout: vk::ImageLayout::GENERAL }];
        let describe = |format, layout| {
            let description = vk::AttachmentDescription::default().format(format).samples(attachments.samples);
            description.load_op(load).stencil_load_op(load).initial_layout(layout).final_layout(layout)
        };
        let described = [describe(attachments.depth, depth.layout), describe(vk::Format::R32_UINT, owners[0].layout)];
        let colours = usize::from(attachments.owners);
        let subpass =
            [vk::SubpassDescription::default().depth_stencil_attachment(&depth).color_attachments(&owners[..colours])];
        let info = vk::RenderPassCreateInfo::default().attachments(&described[..1 + colours]).subpasses(&subpass);
        // SAFETY: `info` is complete.
        self.own(unsafe { self.device().create_render_pass(&info, None) })
    }
}

impl Commands {
    /// Runs `record` in a render pass, between the transitions of `depth` to an attachment and back.
    pub(crate) fn render_pass(
        &mut self,
        depth: &DepthTarget,
        owners: Option<&OwnerTarget>,
        clear: Option<f32>,
        viewport: vk::Viewport,
        record: impl FnOnce(&mut Self),
    ) {
        let gpu = self.gpu.clone();
        let load = if clear.is_some() { vk::AttachmentLoadOp::CLEAR } else { vk::AttachmentLoadOp::LOAD };
        let pass = gpu.render_pass(Attachments::of(depth, owners), load);
        let views = [Some(&depth.attachment), owners.map(|owners| &owners.view)];
        let views: Vec<_> = views.into_iter().flatten().cloned().collect();
        let raw_views: Vec<_> = views.iter().map(|view| view.raw()).collect();
        let [width, height] = depth.size();
        let info = vk::FramebufferCreateInfo::default().render_pass(pass.raw).attachments(&raw_views);
        // SAFETY: the views match the pass, and are of this size.
        let framebuffer = unsafe { gpu.device().create_framebuffer(&info.width(width).height(height).layers(1), None) };
        let framebuffer = gpu.own(framebuffer);
        let clears = [
            vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: clear.unwrap_or(0.0), stencil: 0 } },
            vk::ClearValue { color: vk::ClearColorValue { uint32: [NO_OWNER; 4] } },
        ];
        let begin = vk::RenderPassBeginInfo::default()
            .render_pass(pass.raw)
            .framebuffer(framebuffer.raw)
            .render_area(vk::Extent2D { width, height }.into())
            .clear_values(&clears[..views.len()]);
        self.keep((framebuffer, pass, views));

        self.depth_to_attachment(depth);
        if let Some(owners) = owners {
            self.owners_barrier(owners);
        }
        // SAFETY: the attachments are in the pass's layouts, and everything is kept.
        unsafe {
            gpu.device().cmd_begin_render_pass(self.raw(), &begin, vk::SubpassContents::INLINE);
            gpu.device().cmd_set_viewport(self.raw(), 0, &[viewport]);
            gpu.device().cmd_set_scissor(self.raw(), 0, &[scissor(viewport, depth.size())]);
        }
        record(self);
        // SAFETY: the pass was begun above.
        unsafe { gpu.device().cmd_end_render_pass(self.raw()) };
        self.depth_to_sampled(depth);
    }
}

/// The pixels of the target that `viewport` touches. Points and lines could otherwise reach past it.
fn scissor(viewport: vk::Viewport, size: [u32; 2]) -> vk::Rect2D {
    let span = |start: f32, length: f32, limit: u32| {
        let ends = [start.min(start + length).floor(), start.max(start + length).ceil()];
        let [low, high] = ends.map(|end| (end as u32).min(limit));
        (low as i32, high - low)
    };
    let ((x, width), (y, height)) =
        (span(viewport.x, viewport.width, size[0]), span(viewport.y, viewport.height, size[1]));
    vk::Rect2D { offset: vk::Offset2D { x, y }, extent: vk::Extent2D { width, height } }
}
