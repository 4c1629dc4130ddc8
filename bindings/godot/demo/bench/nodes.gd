## 4,096 boxes in 128 nodes, all in view, as a scatter tool chunks them.
extends "res://bench/scene.gd"


static func variants() -> Array[String]:
	return ["stock", "Cullis", "Cullis, never resting", "one culler, never resting"]


func _ready() -> void:
	times_main_thread = true
	add_ground(400)
	var parent := CullisCuller3D.new() if variant.begins_with("one") else Node3D.new()
	parent.set("can_rest", false)
	var box := BoxMesh.new()
	for chunk: int in 128:
		var places: Array[Transform3D] = []
		for index: int in 32:
			places.append(Transform3D(Basis.IDENTITY, Vector3(1.5 * (index & 3), 0.5, 1.5 * (index >> 2))))
		var node := CullisMultiMesh3D.new() if variant.begins_with("Cullis") else MultiMeshInstance3D.new()
		node.multimesh = multimesh_of(box, places)
		node.position = Vector3(6 * (chunk & 15) - 48, 0, -12 * (chunk >> 4))
		node.set("can_rest", not variant.ends_with("resting"))
		parent.add_child(node)
	add_child(parent)


func step(way: float) -> void:
	camera.position = Vector3(2 * way, 20, 50)
	camera.rotation = Vector3(-0.3, 0, 0)
