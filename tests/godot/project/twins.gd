# The base of the cases. The window shows a CullisMultiMesh3D, and a SubViewport with a world of its own shows the same
# instances in plain MultiMeshes.
extends Node

const Side = preload("res://side.gd")
const SIZE = Vector2i(320, 180)

var checks = 0
var failures = 0
var random = RandomNumberGenerator.new()

var culled = Side.new()
var plain = Side.new()
var reference = SubViewport.new()
var node = CullisMultiMesh3D.new()
var multimeshes = Node3D.new()
## Pairs of viewports that must show the same.
var pairs = []
## By id: the mesh's index, the transform and the colour.
var instances = {}
var meshes = []
var is_stale = false
var frames = 0
## The plain node that has the same MultiMesh, in the cases that use one.
var stock = null
## The sum of the node's late instances, over the frames whose statistics have come.
var late = 0
## How far a channel may be off, of 255. In its first frame, Mobile may shade even the ground differently on each side.
var tolerance = int(RenderingServer.get_current_rendering_method() == "mobile")


func _ready():
	random.seed = 1
	seed(1)
	var window = get_window()
	window.size = SIZE
	window.use_taa = false
	window.msaa_3d = Viewport.MSAA_DISABLED
	window.scaling_3d_scale = 1
	window.scaling_3d_mode = Viewport.SCALING_3D_MODE_BILINEAR
	window.mesh_lod_threshold = 1
	window.use_occlusion_culling = false
	reference = viewport(SIZE, reference)
	reference.own_world_3d = true
	culled.add_child(node)
	plain.add_child(multimeshes)
	reference.add_child(plain)
	add_child(culled)
	add_child(reference)
	pairs.append([window, reference])


func viewport(size, made = SubViewport.new()):
	made.size = size
	made.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	made.positional_shadow_atlas_size = get_window().positional_shadow_atlas_size
	return made


func expect(holds, what):
	checks += 1
	if not holds:
		failures += 1
		print("  FAILURE in %s, frame %d: %s" % [name, frames, what])


func both(change):
	change.call(culled)
	change.call(plain)


func look(from, at):
	both(func(side): side.camera.look_at_from_position(from, at))


func coloured(mesh):
	mesh.material = StandardMaterial3D.new()
	mesh.material.vertex_color_use_as_albedo = true
	return mesh


func add_mesh(mesh):
	meshes.append(mesh)
	return node.add_mesh(mesh)


func add(mesh, transform):
	var id = node.add_instance(mesh, transform)
	var color = Color.from_rgba8(random.randi() % 256, random.randi() % 256, random.randi() % 256)
	# A plain MultiMesh may keep colours as halves, which hold these exactly.
	color = Color(snappedf(color.r, 0.0625), snappedf(color.g, 0.0625), snappedf(color.b, 0.0625))
	node.set_instance_color(id, color)
	instances[id] = [mesh, transform, color]
	is_stale = true
	return id


func move(id, transform):
	node.set_instance_transform(id, transform)
	instances[id][1] = transform
	is_stale = true


func remove(id):
	node.remove_instance(id)
	instances.erase(id)
	is_stale = true


## A square of boxes, 3 apart. Streets run along the odd multiples of 1.5.
func add_town(side, tallest = 2.5):
	var mesh = add_mesh(coloured(BoxMesh.new()))
	for i in side * side:
		var size = Vector3(random.randf_range(0.8, 1.7), random.randf_range(0.5, tallest), random.randf_range(0.8, 1.7))
		var basis = Basis(Vector3.UP, random.randf() * TAU) * Basis.from_scale(size)
		add(mesh, Transform3D(basis, Vector3(3 * (i % side - side / 2), size.y / 2, 3 * (i / side - side / 2))))


func multimesh_of(mesh, own, multimesh = null):
	if multimesh == null or multimesh.instance_count != own.size():
		multimesh = MultiMesh.new()
		multimesh.transform_format = MultiMesh.TRANSFORM_3D
		multimesh.use_colors = true
		multimesh.mesh = mesh
		multimesh.instance_count = own.size()
	for i in own.size():
		multimesh.set_instance_transform(i, own[i][1])
		multimesh.set_instance_color(i, own[i][2])
	return multimesh


## A square of instances, 3 apart, in a MultiMesh of their own.
func grid_of(mesh, side = 12):
	var own = []
	for i in side * side:
		var basis = Basis(Vector3.UP, random.randf() * TAU).scaled(Vector3.ONE * random.randf_range(0.8, 1.5))
		var at = Vector3(3 * (i % side - side / 2), random.randf_range(0.8, 1.5), 3 * (i / side - side / 2))
		own.append([0, Transform3D(basis, at), Color(snappedf(random.randf(), 0.0625), 0.5, i % 4 / 4.0)])
	# From far to near, a lack of depth would not show.
	own.shuffle()
	return multimesh_of(mesh, own)


## Gives the node and a plain one the very same MultiMesh.
func share(multimesh):
	if stock == null:
		stock = MultiMeshInstance3D.new()
		plain.add_child(stock)
	set_both("multimesh", multimesh)
	return multimesh


func set_both(property, value):
	node.set(property, value)
	stock.set(property, value)


func shaded_by(code):
	var material = ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = "shader_type spatial;\n" + code
	return material


## Adds what `make` returns to each side, and returns the two.
func add_to_both(make):
	var made = [make.call(), make.call()]
	culled.add_child(made[0])
	plain.add_child(made[1])
	return made


## Adds a viewport with a camera to each side, and compares those too.
func add_players(from, at):
	var players = add_to_both(func():
		var second = viewport(Vector2i(160, 120))
		second.add_child(Camera3D.new())
		second.get_child(0).transform = Transform3D(Basis.IDENTITY, from).looking_at(at)
		return second
	)
	pairs.append(players)
	return players


func refresh():
	while multimeshes.get_child_count() < meshes.size():
		multimeshes.add_child(MultiMeshInstance3D.new())
	for mesh in meshes.size():
		var child = multimeshes.get_child(mesh)
		child.multimesh = multimesh_of(meshes[mesh], instances.values().filter(func(it): return it[0] == mesh), child.multimesh)
	is_stale = false


func draw():
	if is_stale:
		refresh()
	await RenderingServer.frame_post_draw
	frames += 1
	late += node.get_statistics().late if is_instance_valid(node) else 0
	# What a case does next, it does where a game's _process would.
	await get_tree().process_frame


func picture(of):
	var image = of.get_texture().get_image()
	image.convert(Image.FORMAT_RGB8)
	return image


func difference(a, b):
	if a.get_size() != b.get_size():
		return a.get_width() * a.get_height()
	var ours = a.get_data()
	var theirs = b.get_data()
	var pixels = 0
	if ours != theirs:
		for i in range(0, ours.size(), 3):
			var most = max(absi(ours[i] - theirs[i]), absi(ours[i + 1] - theirs[i + 1]), absi(ours[i + 2] - theirs[i + 2]))
			pixels += int(most > tolerance)
	return pixels


func save(image, suffix):
	image.save_png("res://pictures/%s-%s.png" % [name, suffix])


## Draws a frame, which must be the same on both sides.
func same(what):
	await draw()
	for pair in pairs:
		var images = pair.map(picture)
		var pixels = difference(images[0], images[1])
		var most = images[0].compute_image_metrics(images[1], false).max if pixels != 0 else 0
		expect(pixels == 0, "%s: %d pixels differ, by up to %d" % [what, pixels, most])
		if pixels != 0:
			save(images[0], "%d-culled" % frames)
			save(images[1], "%d-plain" % frames)


## Read from the last frame's indirect commands on the GPU: by how many triangles their first surface has, the instances
## that were drawn.
func levels(of_shadows = false):
	var device = RenderingServer.get_rendering_device()
	var found = {}
	var done = Semaphore.new()
	var rids = node.get_multimeshes(of_shadows)
	var read = func():
		for rid in rids:
			var commands = RenderingServer.multimesh_get_command_buffer_rd_rid(rid)
			var words = device.buffer_get_data(commands).to_int32_array() if commands.is_valid() else [0, 0]
			if words[1] != 0:
				found[words[0] / 3] = found.get(words[0] / 3, 0) + words[1]
		done.post()
	RenderingServer.call_on_render_thread(read)
	done.wait()
	return found


func drawn(of_shadows = false):
	return levels(of_shadows).values().reduce(func(sum, count): return sum + count, 0)


## The statistics, once they are of the scene as it is now.
func settled(what, of = node):
	for frame in 6:
		of.get_statistics()
		await same(what)
	var counts = of.get_statistics()
	if of == node and counts.is_culled and counts.hidden > 0:
		# The counts are of an earlier frame, which may have had other jitter.
		expect(absi(drawn() - counts.drawn) < counts.hidden / 4.0, "%s: the lists hold %d, for %s" % [what, drawn(), counts])
	return counts


## Takes the wall away for a frame. What it hid must be drawn late, and look the same.
func reveal(what):
	node.can_rest = false
	var hidden = (await settled(what)).hidden
	late = 0
	for visible in [false, true]:
		both(func(side): side.wall.visible = visible)
		await same(what + ", as the wall goes or comes")
	await settled(what)
	expect(hidden > 10 and late > 10, "%s: %d hidden, and %d late" % [what, hidden, late])


func warns(words, of = node):
	var warnings = " ".join(of.get_warnings())
	expect(warnings == "" if words == "" else words in warnings, "the warnings are '%s', for '%s'" % [warnings, words])


## The same picture, from some of the instances but not all.
func same_from_fewer(what):
	await same(what)
	var count = drawn()
	expect(count > 0 and count < node.get_instance_count(), "%s: %d of %d drawn" % [what, count, node.get_instance_count()])


## Some such frames, with the camera moving.
func stroll(steps, what):
	for step in steps:
		look(Vector3(1.5 - 0.7 * (frames % 12), 4, 19.5), Vector3(0, 1, 0))
		await same_from_fewer(what)


func configure(property, value):
	for side in pairs[0]:
		side.set(property, value)
