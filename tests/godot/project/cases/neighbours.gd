# The rest of the scene must work as it does without the addon.
extends "res://twins.gd"


func add_occluders():
	configure("use_occlusion_culling", true)
	add_to_both(func():
		var occluder = OccluderInstance3D.new()
		occluder.occluder = BoxOccluder3D.new()
		occluder.occluder.size = Vector3(40, 40, 0.4)
		occluder.position = Vector3(-17, 0, 4.5)
		return occluder
	)
	# Godot takes them in on a thread of its own.
	await draw()
	OS.delay_msec(500)


func objects(of):
	return of.get_render_info(Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_OBJECTS_IN_FRAME)


func test_a_notifier_behind_an_occluder_is_not_on_screen():
	add_town(12)
	await add_occluders()
	var notifiers = add_to_both(func(): return VisibleOnScreenNotifier3D.new())
	for x in [-7, 12]:
		notifiers.map(func(notifier): notifier.position = Vector3(x, 2, 0))
		for frame in 14:
			await draw()
		var seen = notifiers.map(func(notifier): return notifier.is_on_screen())
		expect(seen == [x > 0, x > 0], "at %d they say %s" % [x, seen])
	expect(node.get_statistics().hidden > 0, "nothing is hidden")


func test_godots_own_occlusion_goes_on():
	await add_occluders()
	var box = BoxMesh.new()
	for i in 100:
		add_to_both(func(): return MeshInstance3D.new()).map(func(prop):
			prop.mesh = box
			prop.position = Vector3(-8 + 0.5 * (i % 10), 1, -0.5 * (i / 10))
		)
	share(multimesh_of(box, [[0, Transform3D(Basis.IDENTITY, Vector3(0, 1, 200)), Color.WHITE]]))
	for frame in 14:
		await draw()
	await same("with a node off the screen")
	var total = RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TOTAL_OBJECTS_IN_FRAME)
	expect(objects(get_window()) == objects(reference) and objects(reference) < 20, "%d objects" % objects(get_window()))
	node.free()
	await same("without it")
	var without = RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TOTAL_OBJECTS_IN_FRAME)
	expect(total == without, "all viewports drew %d objects, and now %d" % [total, without])


func test_a_wall_that_godot_does_not_draw_hides_nothing():
	var multimesh = share(grid_of(coloured(BoxMesh.new()), 24))
	both(func(side):
		side.wall.visibility_range_end = 7
		side.wall.visibility_range_end_margin = 2
	)
	look(Vector3(-4, 3.5, 8), Vector3(-4, 3, 0))
	var near = await settled("near the wall")
	node.free()
	stock.hide()
	for z in [20, 12]:
		look(Vector3(-4, 3.5, z), Vector3(-4, 3, 0))
		await same("walking")
	node = CullisMultiMesh3D.new()
	node.multimesh = multimesh
	culled.add_child(node)
	stock.show()
	var in_margin = await settled("in the margin")
	expect(near.hidden > 100 and in_margin.drawn > 100, "near it %s, and in the margin %s" % [near, in_margin])
