extends "res://twins.gd"

var culler = CullisCuller3D.new()
var box = coloured(BoxMesh.new())


## Adds a node of `side` by `side` boxes below the culler, and its plain twin.
func add_chunk(at, side = 4, parent = culler):
	var multimesh = grid_of(box, side)
	return [parent, multimeshes].map(func(own):
		var chunk = MultiMeshInstance3D.new()
		chunk.multimesh = multimesh
		chunk.position = at
		own.add_child(chunk, true, INTERNAL_MODE_BACK if at.x > 0 else INTERNAL_MODE_DISABLED)
		return chunk
	)


func _ready():
	super()
	culled.add_child(culler)


func test_nodes_come_and_go_below_it():
	var group = Node3D.new()
	culler.add_child(group)
	var chunks = []
	for frame in 12:
		for i in 5:
			var index = 5 * frame + i
			chunks.append(add_chunk(Vector3(12 * (index % 8) - 42, 0, 18 - 12 * (index / 8)), 4, [culler, group][i % 2]))
		if frame % 3 == 2:
			chunks.pop_at(random.randi() % chunks.size()).map(func(chunk): chunk.free())
		look(Vector3(1.5, 4, 19.5), Vector3(30 * sin(frame), 1, 0))
		await same("streaming")
	look(Vector3(1.5, 4, 19.5), Vector3.ZERO)
	var counts = await settled("standing", culler)
	expect(counts.instances == 16 * chunks.size() and counts.hidden > 0 and counts.outside > 0, str(counts))
	expect(counts.drawn + counts.hidden + counts.outside + counts.too_small == counts.instances, str(counts))
	both(func(side): side.wall.hide())
	await same("without the wall")

	group.reparent(culled)
	var rest = await settled("with some moved out", culler)
	expect(rest.instances > 0 and rest.instances < counts.instances, str(rest))
	node.free()
	culler.get_children(true).map(func(chunk): chunk.reparent(culled))
	culler.free()
	await same("with the last of the addon's nodes gone")
	expect(chunks.all(func(pair): return pair[0].layers == 1 and pair[0].get_base() == pair[1].get_base()), "one was changed")


func test_it_names_the_nodes_that_it_cannot_cull():
	var material = shaded_by("void vertex() { VERTEX.y += 1.0; }")
	for i in 3:
		add_chunk(Vector3(-12 * i, 0, 0)).map(func(chunk): chunk.material_override = material if i > 0 else null)
	await same("with two that move")
	warns("and 1 more: A shader moves", culler)


func test_its_draw_distance_is_for_each_instance():
	for i in 6:
		add_chunk(Vector3(0, 0, 6 - 12 * i))
	culler.draw_distance = 35
	for chunk in multimeshes.get_children():
		var own = chunk.multimesh
		var all = range(16).map(func(i): return [0, own.get_instance_transform(i), own.get_instance_color(i)])
		var near = all.filter(func(it): return (chunk.transform * it[1]).origin.distance_to(plain.camera.position) < 35)
		chunk.multimesh = multimesh_of(box, near)
	var counts = await settled("within 35", culler)
	expect(counts.drawn > 0 and counts.too_far > 0 and counts.instances == 96, str(counts))


func test_128_small_nodes_are_culled_and_then_rest():
	for i in 128:
		add_chunk(Vector3(18 * (i % 16) - 135, 0, 18 - 18 * (i / 16)), 6)
	expect((await settled("at first", culler)).hidden > 0, "nothing is hidden")
	for frame in 80:
		await draw()
	expect(not (await settled("resting", culler)).is_culled, "they are still culled")
	culler.can_rest = false
	expect((await settled("woken", culler)).hidden > 0, "nothing is hidden")


func test_nodes_with_instance_uniforms_leave_room_in_godots_buffer():
	var material = shaded_by("instance uniform float red = 1.0; void fragment() { ALBEDO.r = red; }")
	both(func(side): side.sun.shadow_enabled = false)
	for i in 1100:
		add_chunk(Vector3(i % 33 - 16, 0, -i / 33), 1).map(func(chunk): chunk.material_override = material)
	expect((await settled("with many", culler)).hidden > 0, "nothing is hidden")
