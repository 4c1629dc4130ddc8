//! The city drawn whole, with an instanced draw a mesh.

use std::ops::Range;

use cullis_test_host::{Buffer, Commands, Memory};

use super::kit::Kit;
use super::stage::{Renderer, Stage};
use crate::{Result, camera::Camera, instances::Instance};

pub struct Unculled {
    /// The slots, mesh by mesh.
    list: Buffer,
    /// Each mesh's indices, and its region of the list.
    draws: Vec<[Range<u32>; 2]>,
}

impl Unculled {
    pub fn new(stage: &Stage, kit: &Kit, instances: &[Instance]) -> Self {
        let (mut list, mut draws) = (Vec::new(), Vec::new());
        for (mesh, piece) in (0..).zip(&kit.pieces) {
            let first = list.len() as u32;
            list.extend((0..instances.len() as u32).filter(|&slot| instances[slot as usize].mesh == mesh));
            draws.push([piece.indices.clone(), first..list.len() as u32]);
        }
        Self { list: stage.gpu.buffer_from(&list, Memory::Device), draws }
    }
}

impl Renderer for Unculled {
    fn frame(&mut self, stage: &Stage, camera: &Camera, commands: &mut Commands) -> Result<()> {
        stage.draw(camera, false, commands, |draws| {
            draws.use_list(self.list.all());
            for [indices, entries] in self.draws.iter().cloned() {
                draws.direct(indices, 0, entries);
            }
        });
        Ok(())
    }

    fn slots(&self) -> Result<[Vec<u32>; 2]> {
        Ok([self.list.read(), Vec::new()])
    }
}
