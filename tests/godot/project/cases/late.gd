# An instance that the late phase finds must look as it would have early.
extends "res://twins.gd"

const STRIPED = """
render_mode blend_mix, depth_draw_opaque, cull_disabled;
#include "res://cases/stripes.gdshaderinc"
uniform sampler2D pattern : source_color;
uniform vec3 tints[2];
instance uniform float glow = 0.0;
void fragment() {
	if (is_gap(UV)) discard;
	ALBEDO = tints[1] * texture(pattern, UV).rgb;
	EMISSION = vec3(glow);
}
"""


func fading():
	var texture = GradientTexture1D.new()
	texture.gradient = Gradient.new()
	texture.gradient.colors = [Color(1, 0, 0, 0), Color(0, 1, 1, 1)]
	return texture


func test_stock_materials():
	var box = BoxMesh.new()
	share(grid_of(box))
	await reveal("with no material")
	box.material = ORMMaterial3D.new()
	box.material.albedo_texture = fading()
	await reveal("with an alpha that is not used")
	box.material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR
	await reveal("cut out")
	await settled("hidden")
	box.material.alpha_scissor_threshold = 0.2
	box.material.emission_enabled = true
	box.material.emission = Color.DARK_BLUE
	both(func(side): side.wall.hide())
	await same("changed in the frame that they come into sight")
	both(func(side): side.wall.show())
	box.material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	await reveal("blended")
	warns("")


func test_a_shader_with_uniforms_of_each_kind():
	share(grid_of(BoxMesh.new()))
	var material = shaded_by(STRIPED)
	material.set_shader_parameter("pattern", fading())
	material.set_shader_parameter("tints", PackedVector3Array([Vector3.ZERO, Vector3(1, 1, 0.5)]))
	set_both("material_override", material)
	set_both("instance_shader_parameters/glow", 0.25)
	await reveal("with a shader")
	material.set_shader_parameter("pattern", null)
	RenderingServer.material_set_param(material.get_rid(), "tints", PackedVector3Array([Vector3.ZERO, Vector3.RIGHT]))
	await reveal("with other values")


func test_opaque_and_blended_surfaces_and_an_overlay():
	var glass = StandardMaterial3D.new()
	glass.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	glass.albedo_color = Color(0, 0.5, 1, 0.5)
	var mesh = ArrayMesh.new()
	for surface in [[coloured(BoxMesh.new()), null], [SphereMesh.new(), glass]]:
		surface[0].set("radius", 0.7)
		surface[0].set("radial_segments", 8)
		surface[0].set("rings", 4)
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, surface[0].get_mesh_arrays())
		mesh.surface_set_material(mesh.get_surface_count() - 1, surface[1] if surface[1] else surface[0].material)
	share(grid_of(mesh))
	await reveal("with windows")
	share(grid_of(coloured(BoxMesh.new())))
	set_both("material_overlay", glass)
	await reveal("with an overlay")
	set_both("material_overlay", null)
	set_both("transparency", 0.5)
	await reveal("half transparent")


## Godot limits the roughness of curved surfaces in its opaque pass alone.
func test_curved_and_glossy_surfaces():
	var ball = SphereMesh.new()
	ball.radial_segments = 12
	ball.rings = 6
	share(grid_of(ball))
	await reveal("with no material")
	ball.material = StandardMaterial3D.new()
	ball.material.roughness = 0.2
	ball.material.metallic = 0.5
	await reveal("glossy")
	ball.material.normal_enabled = true
	ball.material.normal_texture = fading()
	ball.material.normal_scale = 0.7
	await reveal("with a normal map")
	ball.material = shaded_by("void vertex() { ROUGHNESS = 0.1; } // It has no fragment().")
	await reveal("with a shader")
	ball.material.shader = Shader.new()
	await reveal("with an empty shader")


func test_under_fog_and_multisampling():
	share(grid_of(coloured(BoxMesh.new())))
	configure("msaa_3d", Viewport.MSAA_4X)
	both(func(side): side.environment.fog_enabled = true)
	await reveal("multisampled")
