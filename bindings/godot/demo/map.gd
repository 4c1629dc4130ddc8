## Looks down on what was kept. The addon culls for Camera3D nodes only, so this camera is the server's.
extends SubViewport

const SPAN: float = 600.0

@export var followed: Camera3D

var _camera: RID = RenderingServer.camera_create()


func _ready() -> void:
	RenderingServer.camera_set_orthogonal(_camera, SPAN, 1, 200)
	# On layer 32 it would see every instance.
	RenderingServer.camera_set_cull_mask(_camera, 1)
	RenderingServer.viewport_attach_camera(get_viewport_rid(), _camera)


func _process(_delta: float) -> void:
	var heading := Basis(Vector3.UP, followed.rotation.y)
	var above := Vector3(followed.position.x, 100, followed.position.z) - heading.z * 0.45 * SPAN
	RenderingServer.camera_set_transform(_camera, Transform3D(heading * Basis(Vector3.LEFT, PI / 2), above))


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		RenderingServer.free_rid(_camera)
