# TAA blends by motion vectors, so a wrong one changes the picture.
extends "res://twins.gd"


func start():
	add_town(12)
	# A plain MultiMesh that is filled with TAA on has no earlier transforms, and so false motion in its first frame.
	await stroll(2, "without TAA")
	configure("use_taa", true)
	await stroll(2, "with TAA")


func test_the_camera_moves():
	await start()
	await stroll(8, "with TAA")


func test_instances_move():
	await start()
	for turn in 2:
		for frame in 3:
			for id in range(turn, 144, 3):
				move(id, instances[id][1].translated(Vector3(0.1, 0.15, 0)))
			await stroll(1, "moving")
		await stroll(3, "standing again")


func test_the_node_moves():
	await start()
	for frame in 3:
		node.rotate_y(0.05)
		multimeshes.rotate_y(0.05)
		await stroll(1, "turning")
	await stroll(2, "standing again")


func test_a_multimesh_with_two_halves_is_followed():
	await same("without TAA")
	configure("use_taa", true)
	# A plain node has false motion in the first frame of a MultiMesh that was filled with TAA on.
	var multimesh = share(grid_of(coloured(BoxMesh.new())))
	set_both("visible", false)
	await same("hidden")
	await same("still hidden")
	set_both("visible", true)
	warns("TAA")
	var buffers = [multimesh.buffer, grid_of(multimesh.mesh).buffer]
	# Going back and forth leaves the contents of both halves as they were.
	for step in [0, 1, 0, 1, -1, 0, -1, -1, 1, 0, 0, 1]:
		if step >= 0:
			multimesh.set_instance_transform(139, Transform3D(Basis.IDENTITY, Vector3(2 * step, 3, 14)))
		await same_from_fewer("going back and forth")
	for step in [1, 0, 1, 1, 0]:
		multimesh.buffer = buffers[step]
		await same_from_fewer("set whole")
	set_both("visible", false)
	for step in 3:
		multimesh.set_instance_transform(139, Transform3D(Basis.IDENTITY, Vector3(step, 3, 13)))
		await same("edited while hidden")
	set_both("visible", true)
	await stroll(2, "shown again")
	expect(multimesh.get_instance_transform(139).origin.x == 2, "the MultiMesh was changed")


func test_a_multimesh_that_was_doubled_before_it_came():
	await same("without TAA")
	configure("use_taa", true)
	var multimesh = grid_of(coloured(BoxMesh.new()))
	for turns in 2:
		for step in 2 + turns:
			await draw()
			multimesh.set_instance_transform(139, Transform3D(Basis.IDENTITY, Vector3(step + 2 * turns, 3, 13)))
		await draw()
		await draw()
		share(multimesh)
		await stroll(2, "taken in")
		share(null)
	configure("use_taa", false)
	await draw()
	share(multimesh)
	for step in 4:
		await same_from_fewer("with TAA off again")
		multimesh.set_instance_transform(139, Transform3D(Basis.IDENTITY, Vector3(-step, 3, 13)))


func test_fsr_2():
	add_town(12)
	await stroll(2, "without it")
	configure("scaling_3d_mode", Viewport.SCALING_3D_MODE_FSR2)
	configure("scaling_3d_scale", 0.75)
	for frame in 4:
		for id in range(0, 144, 3):
			move(id, instances[id][1].translated(Vector3(0.1, 0.15, 0)))
		await stroll(1, "upscaled")
