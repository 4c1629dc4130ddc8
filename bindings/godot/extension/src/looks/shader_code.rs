//! Reads the text of a spatial shader, after its preprocessor has run. Godot tells no one what a shader does.

use super::Traits;
use godot::{classes::ProjectSettings, obj::Singleton};

/// A shader that writes one of these puts vertices somewhere else.
const PLACEMENTS: [&str; 6] =
    ["VERTEX", "POSITION", "MODELVIEW_MATRIX", "PROJECTION_MATRIX", "Z_CLIP_SCALE", "POINT_SIZE"];
/// Any of these words gives a shader the trait.
const WORDS: [(&[&str], Traits); 9] = [
    (&["skip_vertex_transform"], Traits::MOVES),
    (&["particle_trails", "POINT_SIZE", "POINT_COORD"], Traits::UNBOUNDED),
    (&["INSTANCE_ID"], Traits::READS_INSTANCE_ID),
    (
        &["depth_test_disabled", "depth_test_inverted", "DEPTH", "write_depth_fail", "shadow_to_opacity"],
        Traits::SHOWS_THROUGH,
    ),
    (&["wireframe"], Traits::WIREFRAME),
    (&["hint_screen_texture", "hint_depth_texture"], Traits::READS_SCREEN),
    (&["hint_normal_roughness_texture"], Traits::READS_NORMALS),
    (&["SSS_STRENGTH"], Traits::SCATTERS),
    (&["stencil_mode"], Traits::STENCIL),
];
/// They draw an opaque material in the transparent pass with the same result: its alpha is 1.
const TWIN_MODES: &str = "blend_premul_alpha, depth_draw_always";

/// Godot's screen-space roughness limiter, which works in the opaque pass alone. It is the geometric specular
/// anti-aliasing of Tokuyoshi and Kaplanyan.
#[derive(Clone, Copy)]
pub struct Limiter {
    amount: f32,
    limit: f32,
}

impl Limiter {
    pub fn of_project() -> Option<Self> {
        let get = |name: &str| {
            let path = format!("rendering/anti_aliasing/screen_space_roughness_limiter/{name}");
            ProjectSettings::singleton().get_setting_with_override(&path)
        };
        let [amount, limit] = ["amount", "limit"].map(|name| get(name).try_to_relaxed().unwrap_or(0.0));
        get("enabled").booleanize().then_some(Self { amount, limit })
    }

    /// For the end of `fragment()`. It needs the normal that Godot goes on to shade with.
    fn code(self, has_normal_map: bool) -> String {
        let mapped = "
            vec2 cullis_slope = NORMAL_MAP.xy * 2.0 - 1.0;
            float cullis_height = sqrt(max(0.0, 1.0 - dot(cullis_slope, cullis_slope)));
            cullis_normal = mix(
                NORMAL, TANGENT * cullis_slope.x + BINORMAL * cullis_slope.y + NORMAL * cullis_height, NORMAL_MAP_DEPTH);";
        let (mapped, Self { amount, limit }) = (if has_normal_map { mapped } else { "" }, self);
        format!(
            "
            vec3 cullis_normal = NORMAL; {mapped}
            cullis_normal = normalize(cullis_normal);
            vec3 cullis_across = dFdx(cullis_normal);
            vec3 cullis_down = dFdy(cullis_normal);
            float cullis_variance = {amount:?} * (dot(cullis_across, cullis_across) + dot(cullis_down, cullis_down));
            ROUGHNESS = sqrt(min(1.0, ROUGHNESS * ROUGHNESS + min(2.0 * cullis_variance, {limit:?})));
            "
        )
    }
}

pub struct Code<'a> {
    text: &'a str,
    /// Words, and single characters of any other kind.
    tokens: Vec<&'a str>,
}

impl<'a> Code<'a> {
    pub fn new(text: &'a str) -> Self {
        let is_word = |it: char| it.is_alphanumeric() || it == '_';
        let (mut rest, mut tokens) = (text, Vec::new());
        while let Some(first) = rest.chars().next() {
            let after =
                |open: usize, close: &str| rest[open..].find(close).map_or(rest.len(), |at| open + at + close.len());
            let (length, is_token) = match first {
                '/' if rest.starts_with("//") => (after(2, "\n"), false),
                '/' if rest.starts_with("/*") => (after(2, "*/"), false),
                '"' => (after(1, "\""), false),
                _ if is_word(first) => (rest.find(|it| !is_word(it)).unwrap_or(rest.len()), true),
                _ => (first.len_utf8(), !first.is_whitespace()),
            };
            tokens.extend(is_token.then(|| &rest[..length]));
            rest = &rest[length..];
        }
        Self { text, tokens }
    }

    /// The choice of pass follows Godot's, which goes by whether a name is used at all.
    pub fn traits(&self) -> Traits {
        let mut traits = WORDS.iter().filter(|(words, _)| self.has(words)).map(|(_, found)| *found).collect::<Traits>();
        if (0..self.tokens.len()).any(|at| PLACEMENTS.contains(&self.tokens[at]) && self.is_written(at)) {
            traits |= Traits::MOVES;
        }
        let is_antialiased = self.has(&["ALPHA_ANTIALIASING_EDGE", "ALPHA_TEXTURE_COORDINATE"]);
        let is_clipped = self.has(&["ALPHA_SCISSOR_THRESHOLD", "ALPHA_HASH_SCALE"]) && !is_antialiased;
        let has_no_depth = self.has(&["depth_draw_never", "depth_test_disabled", "depth_test_inverted"]);
        let is_blended = (self.has(&["ALPHA"]) && !is_clipped)
            || self.has(&["blend_add", "blend_sub", "blend_mul", "blend_premul_alpha"])
            || self.has(&["alpha_to_coverage", "alpha_to_coverage_and_one"])
            || traits.intersects(Traits::READS_SCREEN | Traits::READS_NORMALS)
            || has_no_depth;
        traits | Traits::pass(is_blended, (is_antialiased || self.has(&["depth_prepass_alpha"])) && !has_no_depth)
    }

    pub fn instance_uniforms(&self) -> impl Iterator<Item = &'a str> {
        let starts = (1..self.tokens.len()).filter(|&at| self.tokens[at - 1..=at] == ["instance", "uniform"]);
        starts.filter_map(|at| self.tokens[at..].iter().take_while(|it| ![":", "=", ";"].contains(it)).last().copied())
    }

    /// The same shader, as it is drawn in the transparent pass.
    pub fn twin(&self, limiter: Option<Limiter>) -> String {
        let Some(limiter) = limiter else { return self.with_twin_modes() };
        let more = limiter.code(self.has(&["NORMAL_MAP", "NORMAL_MAP_DEPTH"]));
        // Godot allows no `return` in there, so its end is always reached.
        let body = self.tokens.windows(5).position(|it| it == ["void", "fragment", "(", ")", "{"]).map(|at| at + 5);
        let end =
            body.and_then(|body| Some(self.offset(self.tokens[body + closing(self.tokens[body..].iter(), "{", "}")?])));
        let text = match end.map(|end| self.text.split_at(end)) {
            Some((before, after)) => format!("{before}{more}{after}"),
            None => format!("{}\nvoid fragment() {{{more}}}", self.text),
        };
        Code::new(&text).with_twin_modes()
    }

    /// With [`TWIN_MODES`] in place of its own modes of those kinds.
    fn with_twin_modes(&self) -> String {
        let (mut head, mut body, mut modes, mut copied) = ("", String::new(), String::new(), 0);
        for statement in self.tokens.split_inclusive(|&token| token == ";" || token == "}") {
            let end = self.offset(statement[statement.len() - 1]) + 1;
            match statement {
                ["shader_type", .., ";"] => head = &self.text[..end],
                ["render_mode", own @ .., ";"] => {
                    body += &self.text[copied..self.offset(statement[0])];
                    let is_kept =
                        |it: &&&str| **it != "," && !it.starts_with("blend_") && !it.starts_with("depth_draw_");
                    modes.extend(own.iter().filter(is_kept).flat_map(|mode| [", ", mode]));
                }
                _ => continue,
            }
            copied = end;
        }
        format!("{head} render_mode {TWIN_MODES}{modes};{body}{}", &self.text[copied..])
    }

    fn offset(&self, token: &str) -> usize {
        token.as_ptr().addr() - self.text.as_ptr().addr()
    }

    fn has(&self, words: &[&str]) -> bool {
        self.tokens.iter().any(|token| words.contains(token))
    }

    fn is_written(&self, at: usize) -> bool {
        let mut rest = &self.tokens[at + 1..];
        let is_assigned = loop {
            rest = match rest {
                [".", _, after @ ..] | [")", after @ ..] => after,
                ["[", inside @ ..] => &inside[closing(inside.iter(), "[", "]").map_or(inside.len(), |at| at + 1)..],
                ["=", "=", ..] => break false,
                ["=", ..] | ["+" | "-" | "*" | "/", "=", ..] | ["+", "+", ..] | ["-", "-", ..] => break true,
                _ => break false,
            };
        };
        let before = &self.tokens[..at];
        let statement = before.iter().rev().take_while(|it| ![";", "{", "}"].contains(it));
        let callee = closing(statement, ")", "(").and_then(|back| before.get(at.checked_sub(back + 2)?));
        is_assigned
            || matches!(before, [.., "+", "+"] | [.., "-", "-"])
            || callee.is_some_and(|name| self.writes_an_argument(name))
    }

    fn writes_an_argument(&self, function: &str) -> bool {
        let mut uses = (1..self.tokens.len()).filter(|&at| self.tokens[at - 1..=at] == [function, "("]);
        let has_output =
            |at| self.tokens[at..].iter().take_while(|it| **it != ")").any(|it| ["out", "inout"].contains(it));
        function == "modf" || uses.next().is_some_and(has_output)
    }
}

/// The place of the first `close` that has no `open` of its own.
fn closing<'a>(mut tokens: impl Iterator<Item = &'a &'a str>, open: &str, close: &str) -> Option<usize> {
    let mut depth = 0;
    tokens.position(|&token| {
        depth += i32::from(token == open) - i32::from(token == close);
        depth < 0
    })
}
