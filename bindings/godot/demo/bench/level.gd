## A level from a glTF file, with Godot's own LODs and occluders, and one node of 16 boxes.
extends "res://bench/scene.gd"

var _middle: Vector3


static func variants() -> Array[String]:
	return ["stock", "Cullis", "Cullis, never resting"]


func _ready() -> void:
	get_viewport().use_occlusion_culling = true
	tree_exiting.connect(get_viewport().set_use_occlusion_culling.bind(false))
	var level := load_file()
	add_child(level)
	var bounds := AABB()
	for piece: MeshInstance3D in level.find_children("*", "MeshInstance3D", true, false):
		_prepare(piece)
		bounds = bounds.merge(piece.global_transform * piece.get_aabb())
	_middle = bounds.get_center()

	var places: Array[Transform3D] = []
	for box: int in 16:
		places.append(Transform3D(Basis.IDENTITY, _middle + Vector3(-6, -2, 0).rotated(Vector3.UP, box * TAU / 16)))
	var node := MultiMeshInstance3D.new() if variant == "stock" else CullisMultiMesh3D.new()
	node.multimesh = multimesh_of(BoxMesh.new(), places)
	node.set("can_rest", variant == "Cullis")
	add_child(node)


func step(way: float) -> void:
	camera.position = _middle
	camera.rotation = Vector3(-0.2, TAU * way, 0)


static func _prepare(piece: MeshInstance3D) -> void:
	for surface: int in piece.mesh.get_surface_count():
		var arrays := piece.mesh.surface_get_arrays(surface)
		var shape := ArrayOccluder3D.new()
		shape.set_arrays(arrays[Mesh.ARRAY_VERTEX], arrays[Mesh.ARRAY_INDEX])
		var occluder := OccluderInstance3D.new()
		occluder.occluder = shape
		piece.add_child(occluder)
	piece.mesh = with_lods(piece.mesh)
