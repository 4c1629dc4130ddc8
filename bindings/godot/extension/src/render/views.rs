//! The library's views of one world. Each writes planes of bits.

use super::{casters, kernels::plane, render_camera::RenderCamera, slots::Slots};
use crate::{Result, updates::WorldUpdate};
use cullis::{Camera, Commands, Cull, Depth, List, Occlusion, Output, View, ViewDesc, limits::MAX_CAMERAS};
use godot::builtin::Rid;
use std::collections::{HashMap, hash_map::Entry};

/// What a camera's view needs of its viewport in this frame.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Nothing,
    /// It has no history. All is drawn early, and the depth is only kept.
    Depth,
    /// The depth, and then the late phase, which writes this plane.
    Late(u32),
}

struct CameraView {
    view: View,
    need: Need,
    has_history: bool,
}

/// The masks of the planes that this frame has written.
#[derive(Clone, Copy, Default)]
pub struct Written {
    pub early: u32,
    pub late: u32,
    pub casters: u32,
    /// The same, less those that only the sun's last cascade needs, if that is known.
    pub near_casters: u32,
    pub in_frustum: u32,
    pub large_enough: u32,
}

#[derive(Default)]
pub struct Views {
    /// By their viewports.
    cameras: HashMap<Rid, CameraView>,
    /// By their planes.
    others: HashMap<u32, View>,
    pub written: Written,
}

/// A cull of several cameras without occlusion.
struct Union {
    plane: u32,
    cameras: Vec<Camera>,
    cull: Cull<'static>,
}

impl Union {
    fn of_casters(plane: u32, casters::Casters { cameras, shadow }: casters::Casters) -> Self {
        Self { plane, cameras, cull: Cull { no_exact_size: true, shadow: Some(shadow), ..Cull::default() } }
    }
}

impl Views {
    pub fn need(&self, viewport: Rid) -> Need {
        self.cameras.get(&viewport).map_or(Need::Nothing, |camera| camera.need)
    }

    pub fn awaits_depth(&self) -> bool {
        self.cameras.values().any(|camera| camera.need != Need::Nothing)
    }

    /// Gives up on the viewports that have not been drawn. The library lets a view skip its late stage only by going.
    pub fn give_up(&mut self) {
        self.cameras.retain(|_, camera| camera.need == Need::Nothing);
    }

    pub fn cull_early(&mut self, slots: &Slots, cameras: &[RenderCamera], update: &WorldUpdate) -> Result<()> {
        self.cameras.retain(|&viewport, _| cameras.iter().any(|camera| camera.eye.viewport == viewport));
        self.written = Written::default();
        let (mut outputs, mut culls, mut late_plane) = (Vec::<Vec<Output>>::new(), Vec::new(), plane::LATE);
        for (early_plane, camera) in (plane::EARLY..).zip(cameras) {
            let eye = &camera.eye;
            let own = match self.cameras.remove(&eye.viewport) {
                Some(own) => own,
                None => CameraView { view: new_view(slots)?, need: Need::Nothing, has_history: false },
            };
            let own = self.cameras.entry(eye.viewport).or_insert(own);
            let mut cull = Cull { camera: camera.camera(), skip_layers: !eye.layers, ..Cull::default() };
            let mut planes = vec![slots.output(early_plane, List::Early)];
            if update.is_frozen {
                cull.freeze = own.has_history;
                cull.occlusion = if own.has_history { Occlusion::LastFrame } else { Occlusion::Off };
            } else if !eye.occludes {
                (cull.occlusion, own.has_history) = (Occlusion::Off, false);
            } else if eye.is_cut || !own.has_history {
                (cull.occlusion, cull.camera_cut, own.need) = (Occlusion::LastFrame, true, Need::Depth);
            } else {
                own.need = Need::Late(late_plane);
                planes.push(slots.output(late_plane, List::Late));
                late_plane += 1;
            }
            self.written.early |= plane::mask(early_plane);
            outputs.push(planes);
            culls.push(cull);
        }

        let defers = late_plane != plane::LATE || update.is_frozen;
        let unions = self.unions(cameras, update, defers);
        for union in &unions {
            if let Entry::Vacant(place) = self.others.entry(union.plane) {
                place.insert(new_view(slots)?);
            }
            outputs.push(vec![slots.output(union.plane, List::Early)]);
            let (camera, more_cameras) = (union.cameras[0], &union.cameras[1..]);
            culls.push(Cull { camera, more_cameras, occlusion: Occlusion::Off, ..union.cull });
        }
        culls.iter_mut().zip(&outputs).for_each(|(cull, outputs)| cull.outputs = outputs);
        let own = cameras.iter().map(|camera| &self.cameras[&camera.eye.viewport].view);
        let views: Vec<_> = own.chain(unions.iter().map(|union| &self.others[&union.plane])).collect();
        if !views.is_empty() {
            View::cull_early_together(&views, &culls, Commands::default())?;
        }
        Ok(())
    }

    /// Those for shadows, and those that tell a census why an instance was culled.
    fn unions(&mut self, cameras: &[RenderCamera], update: &WorldUpdate, defers: bool) -> Vec<Union> {
        let (mut unions, written) = (Vec::new(), &mut self.written);
        if cameras.is_empty() {
            return unions;
        }
        let lights =
            [(plane::SUNS, casters::of_suns(&update.suns, cameras)), (plane::LAMPS, casters::of_lamps(&update.lamps))];
        for (plane, casters) in lights {
            if casters.cameras.len() > MAX_CAMERAS {
                written.casters |= plane::mask(plane::ALIVE);
            } else if !casters.cameras.is_empty() {
                written.casters |= plane::mask(plane);
                unions.push(Union::of_casters(plane, casters));
            }
        }
        written.near_casters = written.casters;
        // The far lists are placed for one camera.
        if let (Some(split), [only]) = (update.split, cameras)
            && only.eye.is_expected
        {
            written.near_casters ^= plane::mask(plane::SUNS) | plane::mask(plane::NEAR_CASTERS);
            unions.push(Union::of_casters(plane::NEAR_CASTERS, casters::of_suns(&[split.near], cameras)));
        }
        if update.takes_census {
            let all: Vec<_> = cameras.iter().map(RenderCamera::camera).collect();
            if defers {
                written.large_enough = plane::mask(plane::LARGE_ENOUGH);
                unions.push(Union { plane: plane::LARGE_ENOUGH, cameras: all.clone(), cull: Cull::default() });
            }
            written.in_frustum = plane::mask(plane::IN_FRUSTUM);
            let cull = Cull { no_exact_size: true, ..Cull::default() };
            unions.push(Union { plane: plane::IN_FRUSTUM, cameras: all, cull });
        }
        unions
    }

    /// Does what [`Views::need`] says.
    pub fn take_depth(&mut self, viewport: Rid, depth: &Depth) -> Result<()> {
        let Some(own) = self.cameras.get_mut(&viewport) else { return Ok(()) };
        match std::mem::replace(&mut own.need, Need::Nothing) {
            Need::Nothing => return Ok(()),
            Need::Depth => own.view.build_pyramid(depth, Commands::default())?,
            Need::Late(plane) => {
                own.view.cull_late(Some(depth), Commands::default())?;
                self.written.late |= plane::mask(plane);
            }
        }
        own.has_history = true;
        Ok(())
    }
}

fn new_view(slots: &Slots) -> Result<View> {
    Ok(View::new(&slots.scene, &ViewDesc::default())?)
}
