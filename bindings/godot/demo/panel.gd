## Shows what became of the instances, and switches the settings.
extends Label

const TEXT: String = """{drawn} of {instances} instances drawn
{outside} outside, {hidden} hidden, {too_far} too far, {too_small} too small
{casters} cast shadows

1  culling: %s
2  occlusion: %s
3  shadow culling: %s
4  TAA: %s
5  frozen: %s
Arrows turn and climb"""

@export var town: CullisMultiMesh3D


func _process(_delta: float) -> void:
	var switches: Array[bool] = [town.culling, town.occlusion, town.cull_shadows, get_viewport().use_taa, town.freeze]
	text = TEXT.format(town.get_statistics()) % switches.map(func(on: bool) -> String: return "on" if on else "off")


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	match (event as InputEventKey).physical_keycode:
		KEY_1:
			town.culling = not town.culling
		KEY_2:
			town.occlusion = not town.occlusion
		KEY_3:
			town.cull_shadows = not town.cull_shadows
		KEY_4:
			get_viewport().use_taa = not get_viewport().use_taa
		KEY_5:
			town.freeze = not town.freeze
