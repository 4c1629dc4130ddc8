extends "res://twins.gd"


func test_a_walk_shows_the_same_from_under_a_quarter():
	add_town(142, 5.0)
	var total = node.get_instance_count()
	expect(total >= 20000, "there are only %d instances" % total)
	var kept = []
	var casters = []
	# The first frame has no depth to go by.
	look(Vector3(1.5, 1.5, 219), Vector3(1.5, 1.35, 218))
	await same("at first")
	for frame in 24:
		# Along a street from the edge of the town, where most of it is in the frustum; then a cut, and past the wall.
		var from = Vector3(1.5, 1.5 + 0.15 * frame, 215 - 4 * frame) if frame < 12 else Vector3(1.5 * frame - 27, 3, 10.5)
		look(from, from + Vector3(sin(0.5 * frame) * 0.6, -0.15, -1))
		await same("walking")
		kept.append(drawn())
		casters.append(drawn(true))
		if frame % 6 == 5:
			save(picture(get_window()), str(frame))
	print("  of %d: %d to %d drawn, %d to %d casters" % [total, kept.min(), kept.max(), casters.min(), casters.max()])
	expect(kept.min() > 0 and kept.max() < total / 4, "drawn: %s" % [kept])
	expect(casters.min() > 0 and casters.max() < total / 4, "casters: %s" % [casters])

	look(Vector3(1.5, 3, 215), Vector3(20, 2, 0))
	await same("after a cut")
	await same("from the edge")
	var with_occlusion = drawn()
	node.occlusion = false
	await same("without occlusion")
	print("  from the edge: %d drawn, and %d without occlusion" % [with_occlusion, drawn()])
	expect(drawn() > total / 2 and with_occlusion < total / 4, "the frustum alone would have done")


func test_the_comparison_sees_a_lost_instance_and_a_lost_shadow():
	add_town(16)
	var id = add(0, Transform3D(Basis.IDENTITY, Vector3(1.5, 2, 12)))
	await same_from_fewer("at first")
	node.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	await draw()
	expect(difference(picture(get_window()), picture(reference)) > 100, "shadows make no difference")
	node.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_ON
	await same_from_fewer("with shadows again")
	node.remove_instance(id)
	await draw()
	expect(difference(picture(get_window()), picture(reference)) > 100, "an instance makes no difference")


func test_statistics_agree_with_the_commands():
	add_town(16)
	for frame in 7:
		await same_from_fewer("standing")
	var statistics = node.get_statistics()
	expect(statistics.is_culled and statistics.instances == 256, str(statistics))
	expect(statistics.drawn == drawn() and statistics.casters == drawn(true), str(statistics))
	expect(statistics.hidden > 0 and statistics.outside > 0 and statistics.scouted > 0, str(statistics))
	expect(statistics.drawn + statistics.hidden + statistics.outside + statistics.too_small == 256, str(statistics))
	var monitored = func(title): return Performance.get_custom_monitor("Cullis/" + title)
	for frame in 8:
		await draw()
	expect(monitored.call("Instances") == 256 and monitored.call("Hidden") == statistics.hidden, "the monitors differ")
	expect(monitored.call("Drawn") == drawn() and monitored.call("Shadow Casters") == drawn(true), "the monitors differ")


func test_only_near_casters_are_drawn_into_every_cascade():
	add_town(56)
	for mode in [DirectionalLight3D.SHADOW_PARALLEL_4_SPLITS, DirectionalLight3D.SHADOW_PARALLEL_2_SPLITS]:
		for turn in 5:
			both(func(side):
				side.sun.directional_shadow_mode = mode
				side.sun.directional_shadow_blend_splits = turn % 2 == 1
				side.sun.rotation_degrees = Vector3(-15 - 15 * turn, 75 * turn, 0)
			)
			await stroll(1, "with cascades")
	expect(node.get_multimeshes(true).size() == 2, "the casters have one list")
	expect(drawn(true) < 56 * 56 / 4, "%d casters" % drawn(true))


## Each workgroup of the kernels then takes several runs of instances.
func test_a_node_of_600_000():
	var multimesh = grid_of(QuadMesh.new(), 25)
	multimesh.mesh.size *= 0.3
	coloured(multimesh.mesh)
	var block = multimesh.buffer
	var buffer = PackedFloat32Array()
	for copy in 960:
		for i in range(0, block.size(), 16 * 125):
			block[i + 7] = 0.2 + 0.01 * copy
		buffer.append_array(block)
	multimesh.instance_count = 960 * 625
	multimesh.buffer = buffer
	share(multimesh)
	both(func(side): side.sun.shadow_enabled = false)
	await stroll(3, "with many")


func test_culling_is_frozen_while_the_camera_looks_around():
	add_town(16)
	var before = await settled("at first")
	var seen = picture(get_window())
	node.freeze = true
	await same_from_fewer("frozen")
	var kept = drawn()
	look(Vector3(0, 60, -20), Vector3.ZERO)
	for frame in 6:
		await draw()
	expect(drawn() == kept and absi(kept - before.drawn) < 4, "%d drawn, %d frozen and %d before" % [drawn(), kept, before.drawn])
	expect(difference(picture(get_window()), seen) > 1000, "the view is frozen too")
	expect(difference(picture(get_window()), picture(reference)) > 100, "nothing is missing from above")
	node.freeze = false
	await same("thawed")
