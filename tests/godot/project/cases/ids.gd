# The methods that name the instances of the node's own MultiMesh. All but the last run headless too.
extends "res://twins.gd"

const MOVED = Transform3D(Basis.IDENTITY, Vector3(2, 3, 14))


func row(count = 9):
	var multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.mesh = coloured(BoxMesh.new())
	multimesh.instance_count = count
	return multimesh


func fill(multimesh):
	var buffer = PackedFloat32Array()
	for i in multimesh.instance_count:
		buffer.append_array([1, 0, 0, 2 * i, 0, 1, 0, 1, 0, 0, 1, 10])
	multimesh.buffer = buffer
	return multimesh


func edit():
	node.set_instance_transform(0, MOVED)
	node.set_instance_color(0, Color.RED)
	node.remove_instance(3)


func expect_edited(when):
	expect(node.get_instance_transform(0) == MOVED and node.get_instance_color(0) == Color.RED, "an edit is lost " + when)
	expect(node.get_instance_count() == 8 and not node.has_instance(3), "the removal is lost " + when)
	for id in [1, 8]:
		expect(node.get_instance_transform(id).origin == Vector3(2 * id, 1, 10), "instance %d has moved %s" % [id, when])


func test_edits_read_back():
	node.multimesh = fill(row())
	var given = node.multimesh
	edit()
	expect_edited("at once")
	expect(node.multimesh == given and given.visible_instance_count == 8, "the MultiMesh was not edited")
	RenderingServer.force_draw()
	expect_edited("after a frame")
	given.instance_count = 0
	given.use_colors = false
	given.instance_count = 4
	fill(given).visible_instance_count = -1
	expect(node.get_instance_transform(3).origin.x == 6 and node.get_instance_color(0) == Color.WHITE, "old ids linger")


func test_an_edit_reaches_no_other_node_and_no_later_copy_of_the_scene():
	var other = CullisMultiMesh3D.new()
	other.multimesh = fill(row())
	node.multimesh = other.multimesh
	edit()
	expect_edited("beside another node")
	expect(other.get_instance_count() == 9 and other.get_instance_transform(0) != MOVED, "the other node was edited")
	var packed = PackedScene.new()
	packed.pack(other)
	other.free()
	ResourceSaver.save(packed, "user://coins.tscn")
	packed = load("user://coins.tscn")
	for life in 2:
		node.free()
		node = packed.instantiate()
		expect(node.get_instance_count() == 9, "it has %d in life %d" % [node.get_instance_count(), life])
		edit()
		expect_edited("in a loaded scene")
	node.free()


func test_with_physics_interpolation():
	await draw()
	get_tree().physics_interpolation = true
	node.multimesh = row()
	await get_tree().physics_frame
	fill(node.multimesh)
	edit()
	expect(node.get_instance_transform(0) == MOVED and node.get_instance_count() == 8, "an edit is lost at once")
	for tick in 6:
		await get_tree().physics_frame
		await draw()
	expect_edited("later")
	expect(node.multimesh.get_instance_transform(0) == MOVED and node.multimesh.use_colors, "it is not in the MultiMesh")
	get_tree().physics_interpolation = false
