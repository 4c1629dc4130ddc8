# A scene with each kind of node that the conversion tells apart.
@tool

## Of the nodes that it becomes: a mirrored box, a painted one, the fence, two items of the grid, and the plain boxes.
const COUNTS = [1, 1, 1, 2, 3, 5]


static func add(node, name, parent, at = Vector3.ZERO):
	node.name = name
	node.set("position", at)
	parent.add_child(node)
	node.owner = parent.owner if parent.owner else parent
	return node


static func shaped(mesh):
	var node = MeshInstance3D.new()
	node.mesh = mesh
	return node


static func pack(root, path):
	var packed = PackedScene.new()
	packed.pack(root)
	ResourceSaver.save(packed, path)
	root.free()


static func save(path):
	var fence = Node3D.new()
	fence.name = "Fence"
	add(shaped(CylinderMesh.new()), "Post", fence, Vector3.UP)
	add(StaticBody3D.new(), "Body", fence)
	pack(fence, "res://fence.tscn")

	var root = Node3D.new()
	root.name = "Level"
	var box = BoxMesh.new()
	add(WorldEnvironment.new(), "Surroundings", root).environment = Environment.new()
	add(DirectionalLight3D.new(), "Sun", root).rotation = Vector3(-1, 0.5, 0)
	add(shaped(box), "Rock", root, Vector3(-6, 0, 4))
	var props = add(Node3D.new(), "Props", root, Vector3(0, 0, 3))
	props.rotation.y = 0.3
	for i in 3:
		add(shaped(box), "Crate%d" % i, props, Vector3(2 * i, 0, 0))
	add(shaped(box), "Mirrored", props, Vector3(-2, 0, 0)).scale = Vector3(-1, 1, 1)
	var red = StandardMaterial3D.new()
	red.albedo_color = Color.RED
	add(shaped(box), "Painted", props, Vector3(-4, 0, 0)).set_surface_override_material(0, red)
	add(StaticBody3D.new(), "Body", add(shaped(box), "Solid", root, Vector3(6, 0, 0)))
	add(shaped(SphereMesh.new()), "Shape", add(RigidBody3D.new(), "Ball", root, Vector3(0, 3, 0)))
	add(load("res://fence.tscn").instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE), "Fence", root, Vector3(-6, 0, -2))
	add(shaped(box), "Squashed", root, Vector3(6, 0, 4)).scale = Vector3(2, 0.5, 1)
	add(shaped(box), "Door", root, Vector3(6, 0, -3))
	var library = AnimationLibrary.new()
	library.add_animation("open", Animation.new())
	library.get_animation("open").track_set_path(library.get_animation("open").add_track(Animation.TYPE_VALUE), "Door:position")
	add(AnimationPlayer.new(), "Player", root).add_animation_library("", library)

	var grid = add(GridMap.new(), "Grid", root, Vector3(-4, 0, -4))
	grid.mesh_library = MeshLibrary.new()
	for item in 2:
		grid.mesh_library.create_item(item)
		grid.mesh_library.set_item_mesh(item, [PrismMesh, CapsuleMesh][item].new())
		grid.mesh_library.set_item_mesh_transform(item, Transform3D(Basis.IDENTITY, Vector3(0, 0, 0.5 * item)))
	for cell in 5:
		grid.set_cell_item(Vector3i(cell, 0, 0), cell % 2, 4 * cell)
	pack(root, path)
