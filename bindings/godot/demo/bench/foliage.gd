## An open field of 60,000 cut-out plants, seen from above them, where almost nothing hides anything.
extends "res://bench/scene.gd"

const PLANTS: int = 60000
const SIDE: float = 256.0


static func variants() -> Array[String]:
	return ["stock, one node", "stock, 16 m", "stock, 32 m", "Cullis", "Cullis over 32 m"]


func _ready() -> void:
	add_ground(SIDE)
	var places: Array[Transform3D] = []
	for plant: int in PLANTS:
		var basis := Basis(Vector3.UP, random.randf() * TAU).scaled(Vector3.ONE * random.randf_range(0.7, 1.3))
		places.append(Transform3D(basis, Vector3(random.randf() - 0.5, 0, random.randf() - 0.5) * SIDE))
	var side := float(variant.to_int())
	if side == 0:
		var node := CullisMultiMesh3D.new() if variant == "Cullis" else MultiMeshInstance3D.new()
		node.multimesh = multimesh_of(_plant(), places)
		add_child(node)
		return
	var parent := CullisCuller3D.new() if variant.begins_with("Cullis") else Node3D.new()
	chunks_of(_plant(), places, [], side).map(parent.add_child)
	add_child(parent)


func step(way: float) -> void:
	camera.position = Vector3(10 * way, 8, SIDE / 2)
	camera.rotation = Vector3(-0.3, 0.2 * way, 0)


## Six leaves in a ring.
static func _plant() -> ArrayMesh:
	var leaf := QuadMesh.new()
	leaf.size = Vector2(0.4, 0.8)
	leaf.center_offset = Vector3(0, 0.4, 0)
	var tool := SurfaceTool.new()
	for index: int in 6:
		tool.append_from(leaf, 0, Transform3D(Basis.from_euler(Vector3(0.5, index * TAU / 6, 0))))
	var outline := GradientTexture2D.new()
	outline.gradient = Gradient.new()
	outline.gradient.colors = [Color.FOREST_GREEN, Color(Color.FOREST_GREEN, 0)]
	outline.fill = GradientTexture2D.FILL_RADIAL
	outline.fill_from = Vector2(0.5, 0.5)
	outline.fill_to = Vector2(1.5, 0.5)
	var material := StandardMaterial3D.new()
	material.albedo_texture = outline
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR
	material.cull_mode = BaseMaterial3D.CULL_DISABLED
	tool.set_material(material)
	return tool.commit()
