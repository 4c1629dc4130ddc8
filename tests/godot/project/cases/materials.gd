extends "res://twins.gd"

const MOVERS = [
	"void vertex() { VERTEX.x += sin(1.0) * VERTEX.y; }",
	"void vertex() { VERTEX[0 + 1] *= 2.0; }",
	"void vertex() { VERTEX.y++; }",
	"void vertex() { ++VERTEX.y; }",
	"void sway(float by, inout vec3 at) { at.x += by; } void vertex() { sway(sin(1.0), VERTEX); }",
	"#define LIFT(it) it.y = 2.0\nvoid vertex() { LIFT(VERTEX); }",
	"void vertex() { MODELVIEW_MATRIX[3].y = 1.0; }",
	"void vertex() { POSITION = vec4(VERTEX, 1.0); }",
	"render_mode skip_vertex_transform;",
]
const STILL = [
	"varying vec3 at; void vertex() { at = VERTEX; } // VERTEX = at;",
	"float height(vec3 at) { return at.y; } void vertex() { /* VERTEX.y += 1.0; */ COLOR.r = height(VERTEX); }",
	"void vertex() { if (VERTEX.y == 1.0 || VERTEX.x >= 0.0) COLOR.r = (PROJECTION_MATRIX * vec4(VERTEX, 1.0)).x; }",
	"#if 0\nvoid vertex() { VERTEX.y += 1.0; }\n#endif\nvoid fragment() { ALBEDO = VERTEX; }",
]


func test_stock_materials_that_reach_past_their_bounds():
	add_town(12)
	var material = meshes[0].material
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.grow = true
	material.grow_amount = 0.8
	await stroll(2, "grown")
	material.grow = false
	await stroll(2, "as it was")
	var tested = drawn()
	material.no_depth_test = true
	await stroll(2, "without a depth test")
	expect(drawn() > tested + 20, "the wall still hides them")
	material.fixed_size = true
	await same("with a fixed size")
	warns("fixed size")


func test_what_moves_vertices_is_told_from_what_reads_them():
	node.multimesh = grid_of(BoxMesh.new(), 2)
	for code in MOVERS + STILL:
		node.material_override = shaded_by(code)
		var is_warned = "extra_cull_margin" in " ".join(node.get_warnings())
		expect(is_warned == (code in MOVERS), "the warnings are %s for %s" % [node.get_warnings(), code])


func test_shaders_that_move_vertices_lose_nothing():
	share(grid_of(QuadMesh.new(), 24))
	var wind = "void vertex() { VERTEX.x += 4.0 * (VERTEX.y + 0.5); }"
	var heights = "render_mode world_vertex_coords; void vertex() { VERTEX.y += 8.0; }"
	var billboard = """void vertex() {
		MODELVIEW_MATRIX = VIEW_MATRIX * mat4(INV_VIEW_MATRIX[0], INV_VIEW_MATRIX[1], INV_VIEW_MATRIX[2], MODEL_MATRIX[3]);
	}"""
	set_both("custom_aabb", AABB(Vector3(-50, 0, -50), Vector3(100, 20, 100)))
	for case in [[wind, 4], [heights, 8], [billboard, 2]]:
		set_both("material_override", shaded_by(case[0]))
		set_both("extra_cull_margin", 0)
		await same("undeclared")
		await same("still undeclared")
		expect(not node.get_statistics().is_culled, "it is culled")
		warns("Set extra_cull_margin")
		set_both("extra_cull_margin", case[1])
		await stroll(2, "declared")
		warns("")
	# The margin is for the wind alone.
	set_both("material_override", shaded_by(heights))
	set_both("extra_cull_margin", 0.5)
	await stroll(3, "lifted within the node's box")
	set_both("material_override", shaded_by(billboard))
	set_both("extra_cull_margin", 0)
	node.multimesh.mesh.custom_aabb = AABB(-Vector3.ONE, 2 * Vector3.ONE)
	await stroll(2, "declared by the mesh")


func test_a_shader_that_reads_the_instances_number_keeps_it():
	share(grid_of(BoxMesh.new()))
	set_both("material_override", shaded_by("void vertex() { COLOR.r = float(INSTANCE_ID % 3); } void fragment() { ALBEDO = COLOR.rgb; }"))
	await same("numbered")
	warns("INSTANCE_ID")


func test_billboards_behind_a_wall_are_culled():
	var quad = coloured(QuadMesh.new())
	quad.center_offset = Vector3(0.5, 0.5, 0)
	share(grid_of(quad, 24))
	# Unless a billboard keeps its scale, that says nothing of its size.
	for i in range(0, 576, 2):
		node.multimesh.set_instance_transform(i, node.multimesh.get_instance_transform(i).scaled_local(Vector3.ONE * 0.01))
	for case in [[BaseMaterial3D.BILLBOARD_ENABLED, false], [BaseMaterial3D.BILLBOARD_FIXED_Y, true]]:
		quad.material.billboard_mode = case[0]
		quad.material.billboard_keep_scale = case[1]
		await reveal("billboards")
		await stroll(3, "billboards")
		warns("")
