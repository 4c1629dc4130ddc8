## The demo's town, from the demo's camera. The stock variants are chunked by hand, with visibility ranges that change
## the trees' levels where Cullis does.
extends "res://bench/scene.gd"

const Town := preload("res://town.gd")
const MEAN_HOUSE_SCALE: float = 12.8
const MEAN_TREE_SCALE: float = 3.75
const FRAME_TIME: float = 1.0 / 60.0

var _town := Town.new()
var _cars: MultiMesh


static func variants() -> Array[String]:
	return ["stock, 32 m", "stock, 64 m", "stock, 128 m", "Cullis", "Cullis, no occlusion", "the ground alone"]


func _ready() -> void:
	camera.set_perspective(60, 0.5, 2500)
	sun.directional_shadow_max_distance = 250
	add_ground(4000)
	_town.house = house()
	add_child(_town)
	_town.set_process(false)
	_town.occlusion = variant == "Cullis"
	_town.visible = variant != "the ground alone"
	if variant.begins_with("stock"):
		_chunk(variant.get_slice(",", 1).to_float())


func house() -> Mesh:
	return _town.house


func step(way: float) -> void:
	camera.position = Vector3(0, 22, 800 - 100 * way)
	camera.rotation = Vector3(-0.2, -0.1 + 0.3 * way, 0)
	_town.drive(FRAME_TIME)
	if _cars == null:
		_town.set_instance_transforms(_town.cars, _town.car_places)
	else:
		for car: int in _town.car_places.size():
			_cars.set_instance_transform(car, _town.car_places[car])


func _chunk(side: float) -> void:
	var pixels := get_viewport().get_visible_rect().size.y / (2 * tan(deg_to_rad(camera.fov / 2)))
	var coarse_from := Town.TREE_ERRORS[0] * MEAN_TREE_SCALE * pixels
	_add(_town.house, _town.houses, side, 0, 0)
	_add(_town.fine_tree, _town.trees, side, 0, coarse_from)
	_add(_town.coarse_tree, _town.trees, side, coarse_from, Town.TREE_ERRORS[1] * MEAN_TREE_SCALE * pixels)
	var cars := MultiMeshInstance3D.new()
	_cars = multimesh_of(_town.box, _town.car_places, Array(_town.cars).map(_town.get_instance_color))
	cars.multimesh = _cars
	cars.material_override = _town.material_override
	add_child(cars)
	remove_child(_town)
	# Out of the tree it costs nothing, and still drives the cars.
	tree_exited.connect(_town.free)


func _add(mesh: Mesh, ids: Array, side: float, begin: float, end: float) -> void:
	for node: MultiMeshInstance3D in chunks_of(mesh, ids.map(_town.get_instance_transform), ids.map(_town.get_instance_color), side):
		node.material_override = _town.material_override
		node.visibility_range_begin = begin
		node.visibility_range_end = end
		node.lod_bias = MEAN_HOUSE_SCALE if variant.ends_with("equal LOD") else 1.0
		add_child(node)
