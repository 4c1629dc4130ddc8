extends "res://twins.gd"


func somewhere():
	var at = Vector3(random.randf_range(-20, 20), random.randf_range(0.5, 6), random.randf_range(-20, 15))
	return Transform3D(Basis.from_euler(Vector3(random.randf(), random.randf(), 0)), at)


func test_instances_come_move_and_go():
	add_town(12)
	var prism = add_mesh(coloured(PrismMesh.new()))
	for frame in 10:
		# The lists outgrow their buffers on the way.
		for i in 10 + 8 * frame:
			add([0, prism].pick_random(), somewhere())
		for i in 20:
			move(instances.keys().pick_random(), somewhere())
			remove(instances.keys().pick_random())
		await same_from_fewer("edited")
		expect(node.get_instance_count() == instances.size(), "the count is wrong")
	node.clear_instances()
	instances.clear()
	is_stale = true
	await same("cleared")
	expect(drawn() == 0, "something is left")
	add(prism, Transform3D(Basis.from_scale(Vector3(-1, 1, 1)), Vector3(1, 2, 12)))
	add(prism, Transform3D(Basis.IDENTITY, Vector3(1, 2, 90)))
	await same_from_fewer("mirrored")


func test_what_an_occluder_hid_shows_in_the_frame_that_it_goes():
	add_town(12)
	var screen = add(0, Transform3D(Basis.from_scale(Vector3(5, 4, 0.2)), Vector3(1.5, 4, 17)))
	await same_from_fewer("behind an instance")
	await same_from_fewer("still behind it")
	var behind_instance = drawn()
	remove(screen)
	await same_from_fewer("the instance gone")
	var behind_wall = drawn()
	both(func(side): side.wall.hide())
	await same_from_fewer("the wall gone")
	expect(behind_instance < behind_wall and behind_wall < drawn(), str([behind_instance, behind_wall, drawn()]))


func test_the_node_moves_hides_and_goes():
	add_town(12)
	node.transform = Transform3D(Basis(Vector3.UP, 0.4) * Basis.from_scale(Vector3(1.5, 2, 0.75)), Vector3(2, 0, -3))
	multimeshes.transform = node.transform
	await same_from_fewer("moved")
	node.hide()
	multimeshes.hide()
	await same("hidden")
	move(0, Transform3D(Basis.IDENTITY, Vector3(-2, 1, 16)))
	node.show()
	multimeshes.show()
	await same_from_fewer("shown")
	culled.remove_child(node)
	multimeshes.hide()
	await same("out of the tree")
	culled.add_child(node)
	multimeshes.show()
	await same_from_fewer("back in it")
	node.free()
	multimeshes.hide()
	await same("freed")


func test_a_mesh_changes():
	add_town(12)
	await same_from_fewer("at first")
	meshes[0].size = Vector3(1, 5, 1)
	meshes[0].subdivide_height = 2
	# A primitive mesh is rebuilt at the end of the frame, and a plain MultiMesh does not refit its bounds to it.
	multimeshes.get_child(0).multimesh = null
	refresh()
	await same_from_fewer("taller")


func test_a_node_is_the_last_owner_of_its_meshes():
	add_town(12)
	for hidden in [false, true]:
		var other = CullisMultiMesh3D.new()
		var mesh = PrismMesh.new()
		var watched = weakref(mesh)
		other.add_instance(other.add_mesh(mesh), Transform3D(Basis.IDENTITY, Vector3(1.5, 3, 15)))
		mesh = null
		culled.add_child(other)
		await draw()
		expect(difference(picture(get_window()), picture(reference)) > 100, "the other node shows nothing")
		other.visible = not hidden
		other.multimesh = null
		await same_from_fewer("emptied")
		other.free()
		await same_from_fewer("freed")
		expect(watched.get_ref() == null, "the mesh is still held")


func test_two_nodes_hide_each_other():
	add_town(12)
	await same_from_fewer("alone")
	var alone = drawn()
	var multimesh = multimesh_of(meshes[0], [[0, Transform3D(Basis.from_scale(Vector3(3, 4, 1)), Vector3(3, 3, 16)), Color.RED]])
	for pair in [[culled, CullisMultiMesh3D.new()], [plain, MultiMeshInstance3D.new()]]:
		pair[1].multimesh = multimesh
		pair[0].add_child(pair[1])
	await same_from_fewer("together")
	await same_from_fewer("still together")
	expect(drawn() < alone, "the other node hides nothing")


class Scripted extends CullisMultiMesh3D:
	func _enter_tree():
		pass


class Filler extends Node:
	func _enter_tree():
		get_parent().add_instance(get_parent().add_mesh(BoxMesh.new()), Transform3D(Basis.IDENTITY, Vector3(2, 3, 14)))


func test_scripts_that_run_as_the_node_enters_the_tree():
	node.free()
	await draw()
	node = Scripted.new()
	node.add_child(Filler.new())
	var ask = func(_added): node.get_statistics()
	get_tree().node_added.connect(ask)
	for entry in [1, 2]:
		culled.add_child(node)
		await draw()
		expect(drawn() == entry and node.get_statistics().is_culled, "%d drawn after entry %d" % [drawn(), entry])
		culled.remove_child(node)
	get_tree().node_added.disconnect(ask)
	node.free()
