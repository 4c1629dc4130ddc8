## The base of the benchmark's scenes: a sky, a sun with Godot's default shadows, and a camera.
extends Node3D

var variant: String
var file: String
## Only the main thread's work counts, with the GPU idle.
var times_main_thread: bool = false
var camera := Camera3D.new()
var sun := DirectionalLight3D.new()
var random := RandomNumberGenerator.new()


func _init() -> void:
	var surroundings := WorldEnvironment.new()
	surroundings.environment = Environment.new()
	surroundings.environment.background_mode = Environment.BG_COLOR
	surroundings.environment.background_color = Color(0.5, 0.7, 0.9)
	surroundings.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	surroundings.environment.ambient_light_color = Color(0.5, 0.54, 0.62)
	sun.rotation = Vector3(-0.7, -1.05, 0)
	sun.shadow_enabled = true
	random.seed = 1
	for child: Node in [surroundings, sun, camera]:
		add_child(child)


## Moves what moves. The timed part of the way is from 0 to 1.
func step(_way: float) -> void:
	pass


func add_ground(side: float) -> void:
	var plane := PlaneMesh.new()
	plane.size = Vector2(side, side)
	var ground := MeshInstance3D.new()
	ground.mesh = plane
	add_child(ground)


func load_file() -> Node3D:
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_file(file, state)
	return document.generate_scene(state)


## As the editor's import makes them.
static func with_lods(mesh: Mesh) -> ArrayMesh:
	var imported := ImporterMesh.new()
	for surface: int in mesh.get_surface_count():
		var arrays := mesh.surface_get_arrays(surface)
		imported.add_surface(Mesh.PRIMITIVE_TRIANGLES, arrays, [], {}, mesh.surface_get_material(surface))
	imported.generate_lods(60, 25, [])
	return imported.get_mesh()


static func multimesh_of(mesh: Mesh, places: Array, colors: Array = []) -> MultiMesh:
	var multimesh := MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.use_colors = not colors.is_empty()
	multimesh.mesh = mesh
	multimesh.instance_count = places.size()
	for index: int in places.size():
		multimesh.set_instance_transform(index, places[index])
	for index: int in colors.size():
		multimesh.set_instance_color(index, colors[index])
	return multimesh


## A plain node for each square of the ground that has instances.
static func chunks_of(mesh: Mesh, places: Array, colors: Array, side: float) -> Array[MultiMeshInstance3D]:
	var squares: Dictionary[Vector2i, Array] = {}
	for index: int in places.size():
		var at: Vector3 = places[index].origin
		squares.get_or_add(Vector2i((Vector2(at.x, at.z) / side).floor()), []).append(index)
	var nodes: Array[MultiMeshInstance3D] = []
	for indices: Array in squares.values():
		var pick := func(all: Array) -> Array: return indices.map(func(at: int) -> Variant: return all[at]) if all else []
		nodes.append(MultiMeshInstance3D.new())
		nodes[-1].multimesh = multimesh_of(mesh, pick.call(places), pick.call(colors))
	return nodes
