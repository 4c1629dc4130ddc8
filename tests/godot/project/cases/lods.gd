extends "res://twins.gd"

const BOX = 12
const PRISM = 8


func test_each_distance_draws_its_level():
	var fine = add_mesh(coloured(BoxMesh.new()))
	var coarse = coloured(PrismMesh.new())
	# A unit is 117 pixels at a distance of 1, so these take over at 23 and 94.
	expect(node.set_mesh_lods(fine, [coarse, null], [0.2, 0.8]), "the levels were refused")
	meshes.append(coarse)
	both(func(side): side.wall.hide())
	look(Vector3(0, 3, 0), Vector3(0, 3, -1))
	var row = []
	for at in [Vector3(-3, 1, -8), Vector3(3, 1, -12), Vector3(-5, 2, -45), Vector3(0, 6, -50), Vector3(5, 2, -55), Vector3(20, 20, -110)]:
		row.append(add(fine, Transform3D(Basis.IDENTITY, at)))
	var all = instances.duplicate(true)
	for id in row.slice(2, 5):
		instances[id][0] = 1
	instances.erase(row[5])
	await same("near, far and too far")
	expect(levels() == {BOX: 2, PRISM: 3}, "the levels hold %s" % [levels()])

	node.lod_bias = 100
	instances = all
	is_stale = true
	await same("biased")
	expect(levels() == {BOX: 6}, "the levels hold %s" % [levels()])


func test_each_player_gets_the_detail_that_their_camera_needs():
	var fine = add_mesh(coloured(BoxMesh.new()))
	node.set_mesh_lods(fine, [PrismMesh.new(), null], [0.2, 0.4])
	both(func(side): side.wall.hide())
	for z in [10, 200, 900]:
		add(fine, Transform3D(Basis.IDENTITY, Vector3(0, 1, z)))
	var players = add_players(Vector3(0, 2, 194), Vector3(0, 1, 200))
	await settled("in split screen")
	expect(levels() == {BOX: 2}, "the levels hold %s" % [levels()])
	pairs.pop_back()
	node.lod_camera = culled.camera
	await draw()
	expect(levels() == {BOX: 1}, "with one camera named, the levels hold %s" % [levels()])
	node.lod_camera = players[0].get_child(0)
	players[0].free()
	await same_from_fewer("with the named camera freed")
	expect(node.lod_camera == null, "the freed camera is still named")


func test_the_inspectors_levels_and_draw_distance_are_saved():
	var coarse = coloured(PrismMesh.new())
	meshes = [coloured(BoxMesh.new()), coarse]
	node.multimesh = grid_of(meshes[0], 16)
	node.lod_meshes.assign([coarse, null])
	node.lod_distances = [15, 0]
	node.draw_distance = 30
	warns("The LODs from number 1 on are not used")
	node.lod_meshes.pop_back()
	node.lod_distances = [15]
	warns("")
	var packed = PackedScene.new()
	packed.pack(node)
	node.free()
	node = packed.instantiate()
	culled.add_child(node)
	# A lamp keeps its shadow map, which must follow what comes within the distance.
	tolerance = 1
	add_to_both(func():
		var lamp = OmniLight3D.new()
		lamp.shadow_enabled = true
		lamp.omni_range = 12
		lamp.light_energy = 8
		lamp.position = Vector3(10.5, 4, -7.5)
		return lamp
	)
	for z in [25.5, 16.5, 7.5]:
		look(Vector3(7.5, 6, z), Vector3(9, 0, z - 20))
		instances.clear()
		for i in 256:
			var transform = node.multimesh.get_instance_transform(i)
			var distance = transform.origin.distance_to(culled.camera.position)
			if distance < 30:
				instances[i] = [int(distance >= 15), transform, node.multimesh.get_instance_color(i)]
		is_stale = true
		await same_from_fewer("at %s" % z)
		expect(levels().size() == 2, "the levels hold %s" % [levels()])
	expect((await settled("standing")).too_far > 0, "nothing is too far")


## A ball and a ring, which Godot simplifies as it does on import.
func imported():
	var mesh = ImporterMesh.new()
	for shape in [coloured(SphereMesh.new()), TorusMesh.new()]:
		# With more, the two would have over 15 levels between them.
		for sides in ["radial_segments", "rings", "ring_segments"]:
			shape.set(sides, 20)
		mesh.add_surface(Mesh.PRIMITIVE_TRIANGLES, shape.get_mesh_arrays(), [], {}, shape.material)
	mesh.generate_lods(60, 25, [])
	return mesh.get_mesh()


func test_imported_levels_are_those_of_mesh_instances():
	var mesh = imported()
	node.multimesh = grid_of(mesh, 8)
	for i in 64:
		var transform = node.multimesh.get_instance_transform(i)
		transform.origin *= Vector3(0.6, 1, 2)
		node.multimesh.set_instance_transform(i, transform)
		node.multimesh.set_instance_color(i, Color.WHITE)
		var single = MeshInstance3D.new()
		single.mesh = mesh
		single.transform = transform
		plain.add_child(single)
	# Godot chooses other LODs for shadows, and multiplies a MultiMesh's matrices in another order.
	both(func(side): side.sun.shadow_enabled = false)
	tolerance = 2
	await reveal("with imported levels")
	both(func(side): side.wall.hide())
	await settled("in the open")
	expect(levels().size() >= 3, "the levels hold %s" % [levels()])
	configure("mesh_lod_threshold", 0)
	await same_from_fewer("with LOD turned off")
	expect(levels().size() == 1, "the levels hold %s" % [levels()])


func test_a_distant_node_keeps_lists_for_few_levels_and_finds_the_others_again():
	share(grid_of(imported(), 2))
	set_both("position", Vector3(10, 0, -100))
	both(func(side): side.wall.hide())
	both(func(side): side.sun.shadow_enabled = false)
	for frame in 45:
		await draw()
	var objects = RenderingServer.viewport_get_render_info(
			get_window().get_viewport_rid(), RenderingServer.VIEWPORT_RENDER_INFO_TYPE_VISIBLE,
			RenderingServer.VIEWPORT_RENDER_INFO_OBJECTS_IN_FRAME)
	var far = levels().keys().max()
	expect(objects <= 2 + 2 * 2 * 3, "%d surfaces are drawn" % objects)
	look(Vector3(10, 1.5, -98.5), Vector3(10, 1, -100))
	await draw()
	expect(levels().keys().max() > 4 * far, "it went from %d triangles to %s" % [far, levels()])
