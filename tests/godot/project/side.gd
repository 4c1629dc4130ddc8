# A world with a sun, a ground and a wall, and a camera in it.
extends Node3D

var surroundings = WorldEnvironment.new()
var environment = Environment.new()
var camera = Camera3D.new()
var sun = DirectionalLight3D.new()
var wall = MeshInstance3D.new()


func _init():
	surroundings.environment = environment
	environment.background_mode = Environment.BG_COLOR
	environment.background_color = Color(0.5, 0.7, 0.9)
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = Color(0.3, 0.3, 0.35)
	environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	sun.shadow_enabled = true
	sun.directional_shadow_max_distance = 50
	sun.rotation_degrees = Vector3(-35, 50, 0)
	var ground = MeshInstance3D.new()
	ground.mesh = PlaneMesh.new()
	ground.mesh.size = Vector2(600, 600)
	ground.position.y = -0.01
	wall.mesh = BoxMesh.new()
	wall.mesh.size = Vector3(14, 7, 0.4)
	wall.position = Vector3(-4, 3.5, 4.5)
	camera.far = 500
	camera.transform = Transform3D(Basis.IDENTITY, Vector3(1.5, 4, 19.5)).looking_at(Vector3(0, 1, 0))
	for child in [surroundings, sun, ground, wall, camera]:
		add_child(child)
