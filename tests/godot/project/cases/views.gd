extends "res://twins.gd"


func test_the_window_is_resized():
	add_town(16)
	for size in [SIZE, Vector2i(401, 133), Vector2i(97, 211), SIZE]:
		configure("size", size)
		await stroll(2, "at %s" % size)
		expect(picture(get_window()).get_size() == size, "the window kept its size")


func test_lenses():
	add_town(16)
	both(func(side): side.camera.set_orthogonal(14, 0.1, 80))
	await stroll(2, "orthogonal")
	both(func(side): side.camera.set_frustum(0.1, Vector2(0.02, 0.01), 0.1, 200))
	await stroll(2, "off centre")
	both(func(side): side.camera.keep_aspect = Camera3D.KEEP_WIDTH)
	await stroll(2, "off centre, keeping the width")
	both(func(side): side.camera.set_perspective(60, 0.05, 4000))
	await stroll(2, "keeping the width")
	both(func(side):
		side.camera.h_offset = 3
		side.camera.v_offset = -1
	)
	await stroll(2, "with offsets")


func test_multisampling_and_scaling():
	add_town(16)
	configure("scaling_3d_scale", 0.7)
	await stroll(2, "scaled")
	configure("msaa_3d", Viewport.MSAA_4X)
	await stroll(2, "multisampled")


func test_two_cameras():
	add_town(16)
	var by_one = (await settled("one camera")).drawn
	add_players(Vector3(-1.5, 2, -4.5), Vector3(-20, 1, -12))
	var by_two = await settled("two cameras")
	expect(by_two.drawn > by_one and by_two.hidden > 0, "one draws %d, and two %s" % [by_one, by_two])
	await reveal("two cameras")
	for second in pairs.pop_back():
		second.free()
	await stroll(1, "one camera again")


func test_a_viewport_that_nothing_shows_changes_nothing():
	share(grid_of(coloured(BoxMesh.new()), 16))
	node.lod_meshes.assign([node.multimesh.mesh.duplicate()])
	node.lod_meshes[0].subdivide_width = 1
	node.lod_distances = [1000]
	await settled("alone")
	var alone = levels()
	var players = add_players(Vector3(-1.5, 2, -4.5), Vector3(-20, 1, -12))
	pairs.pop_back()
	for player in players:
		player.render_target_update_mode = SubViewport.UPDATE_WHEN_VISIBLE
	var statistics = await settled("with a viewport that is not drawn")
	expect(levels() == alone and statistics.hidden > 0, "%s became %s" % [alone, levels()])

	# Something shows them, and Godot draws them from the next frame on.
	var screen = viewport(Vector2i(8, 8))
	for player in players:
		screen.add_child(TextureRect.new())
		screen.get_child(-1).texture = player.get_texture()
	add_child(screen)
	await same("shown")
	pairs.append(players)
	await same_from_fewer("in the first frame that it is drawn")
	expect(picture(players[0]).get_pixel(80, 110) != Color.BLACK, "it was not drawn")
	expect((await settled("drawn")).drawn > statistics.drawn, "its camera adds nothing")
	screen.free()
	await settled("not shown any more")
	expect(levels() == alone, "%s became %s" % [alone, levels()])


func test_a_camera_that_the_server_moves_loses_nothing():
	add_town(16)
	both(func(side): side.sun.shadow_enabled = false)
	await settled("at first")
	var behind = Transform3D(Basis.IDENTITY, Vector3(1.5, 4, 0)).looking_at(Vector3(0, 1, 19.5))
	both(func(side): RenderingServer.camera_set_transform(side.camera.get_camera_rid(), behind))
	expect(not (await settled("turned about")).is_culled, "it is still culled")


func test_lamps():
	# Under these lamps, two worlds of plain MultiMeshes sometimes differ by this much too.
	tolerance = 1
	add_town(16)
	both(func(side):
		for lamp in [OmniLight3D.new(), SpotLight3D.new()]:
			lamp.shadow_enabled = true
			lamp.light_energy = 4
			lamp.set_param(Light3D.PARAM_RANGE, 9)
			side.add_child(lamp)
			lamp.look_at_from_position(Vector3(4.5, 3, 10.5 + 6 * int(lamp is SpotLight3D)), Vector3.ZERO)
		side.sun.shadow_enabled = false
	)
	await stroll(3, "lamps alone")
	expect(drawn(true) > 0 and drawn(true) < 256, "%d casters" % drawn(true))
	move(200, Transform3D(Basis.IDENTITY, Vector3(4, 1.5, 12)))
	await stroll(2, "a caster moved")
	both(func(side): side.sun.shadow_enabled = true)
	await stroll(2, "with the sun")


func test_an_occluder_has_the_viewports_own_detail():
	add_town(12)
	# At its coarse level the screen is a sliver, which hides nothing.
	var arrays = []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = PackedVector3Array([Vector3(-4, 0, 0), Vector3(-4, 7, 0), Vector3(6, 7, 0), Vector3(6, 0, 0), Vector3(-3.9, 0, 0)])
	arrays[Mesh.ARRAY_INDEX] = PackedInt32Array([0, 1, 2, 0, 2, 3])
	var screen = ArrayMesh.new()
	screen.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [], {0.5: PackedInt32Array([0, 1, 4])})
	both(func(side):
		side.wall.mesh = screen
		side.wall.position = Vector3(0, 0, 13.5)
	)
	await stroll(2, "fine")
	var behind_fine = drawn()
	configure("mesh_lod_threshold", 200)
	await stroll(2, "coarse")
	expect(drawn() > behind_fine + 20, "the screen kept its level")
