## Houses, trees with levels of detail, and cars that move.
extends CullisMultiMesh3D

const LOTS: int = 160
const LOT_SIZE: float = 16.0
const CARS: int = 400
const CAR_SPEED: float = 9.0
const EXTENT: float = LOTS * LOT_SIZE
## The errors of a tree's coarse mesh, and of leaving it out.
const TREE_ERRORS: PackedFloat32Array = [0.05, 0.3]

var box := BoxMesh.new()
var house: Mesh = box
var fine_tree := _ball(16)
var coarse_tree := _ball(6)
var houses: PackedInt64Array
var trees: PackedInt64Array
var cars: PackedInt64Array
var car_places: Array[Transform3D]

var _random := RandomNumberGenerator.new()
var _material := StandardMaterial3D.new()


func _ready() -> void:
	_random.seed = 1
	_material.vertex_color_use_as_albedo = true
	_material.vertex_color_is_srgb = true
	material_override = _material

	var home := add_mesh(house)
	var tree := add_mesh(fine_tree)
	set_mesh_lods(tree, [coarse_tree, null], TREE_ERRORS)
	for row: int in LOTS:
		for column: int in LOTS:
			_build_lot(home, tree, Vector3(column + 0.5, 0, row + 0.5) * LOT_SIZE - Vector3(1, 0, 1) * EXTENT / 2)
	for car: int in CARS:
		var street := _random.randi_range(-4, 4) * LOT_SIZE
		var at := Vector3(street + 1, 0.6, _random.randf_range(-0.5, 0.5) * EXTENT)
		car_places.append(Transform3D(Basis.from_scale(Vector3(1.6, 1.2, 3.8)), at))
	cars = add_instances(add_mesh(box), car_places)
	for id: int in cars:
		set_instance_color(id, Color.from_hsv(_random.randf(), 0.8, 0.8))


func _process(delta: float) -> void:
	drive(delta)
	set_instance_transforms(cars, car_places)


func drive(delta: float) -> void:
	for car: int in CARS:
		car_places[car].origin.z = wrapf(car_places[car].origin.z - CAR_SPEED * delta, -EXTENT / 2, EXTENT / 2)


func _build_lot(home: int, tree: int, middle: Vector3) -> void:
	var size := Vector3(_random.randf_range(7, 10), 5 + 24 * _random.randf() ** 3, _random.randf_range(7, 10))
	var built := add_instance(home, Transform3D(Basis.from_scale(size), middle + Vector3.UP * size.y / 2))
	set_instance_color(built, Color.from_hsv(_random.randf_range(0.02, 0.14), _random.randf_range(0.1, 0.5), 0.8))
	houses.append(built)

	var crown := Vector3(2, _random.randf_range(2.5, 5), 2)
	var beside := Vector3([-5.5, 5.5][_random.randi() % 2], 0.45 * crown.y, 6)
	var plant := add_instance(tree, Transform3D(Basis.from_scale(crown), middle + beside))
	set_instance_color(plant, Color.from_hsv(_random.randf_range(0.22, 0.36), 0.7, 0.5))
	trees.append(plant)


static func _ball(segments: int) -> SphereMesh:
	var ball := SphereMesh.new()
	ball.radial_segments = segments
	ball.rings = segments >> 1
	return ball
