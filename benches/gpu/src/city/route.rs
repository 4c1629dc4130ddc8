//! The camera's drive: down the middle of the streets, round a loop that turns both ways.

use glam::{Mat4, Vec2, vec2, vec3};

use super::layout::{BLOCK_METRES, ROAD_METRES};
use crate::camera::Camera;

/// The junctions where it turns, in blocks.
const CORNERS: [Vec2; 6] =
    [vec2(-1.0, 0.0), vec2(0.0, 0.0), vec2(0.0, 1.0), vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, -1.0)];
/// So that 200 frames take in a turn each way.
const START_METRES: f32 = 30.0;
/// 43 km/h at 30 frames a second.
const METRES_PER_FRAME: f32 = 0.4;
const EYE_METRES: f32 = 1.7;
/// How far before and after a corner the eye leaves the middle of the street, and the view turns.
const CUT_METRES: f32 = 4.0;
const TURN_METRES: f32 = 10.0;

pub fn camera(frame: i32, size: [u32; 2]) -> Camera {
    let metres = START_METRES + frame as f32 * METRES_PER_FRAME;
    let eye = along(metres - CUT_METRES).midpoint(along(metres + CUT_METRES));
    let ahead = along(metres + TURN_METRES) - along(metres - TURN_METRES);
    let turn = Mat4::from_rotation_y(ahead.x.atan2(-ahead.y));
    Camera { view: turn * Mat4::from_translation(-vec3(eye.x, ROAD_METRES + EYE_METRES, eye.y)), size }
}

/// X and Z, `metres` round the loop.
fn along(metres: f32) -> Vec2 {
    let legs = (0..CORNERS.len()).map(|leg| [leg, leg + 1].map(|end| CORNERS[end % CORNERS.len()] * BLOCK_METRES));
    let mut left = metres.rem_euclid(legs.clone().map(|[from, to]| from.distance(to)).sum());
    for [from, to] in legs {
        if left <= from.distance(to) {
            return from.move_towards(to, left);
        }
        left -= from.distance(to);
    }
    CORNERS[0] * BLOCK_METRES
}
