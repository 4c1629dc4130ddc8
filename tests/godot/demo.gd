# Plays the demo project, and presses its keys.
extends SceneTree

var town: CullisMultiMesh3D
var failures: int = 0


func _initialize() -> void:
	var main: Node = load(ProjectSettings.get_setting("application/run/main_scene")).instantiate()
	root.add_child(main)
	town = main.get_node("Town")
	var culled := await settled()
	expect(culled.is_culled and culled.drawn > 0 and culled.drawn < culled.instances / 4, culled)
	expect(culled.hidden > 0 and culled.casters > 0 and culled.casters < culled.instances / 4, culled)
	expect(main.get_node("Panel").text.contains("of %d instances" % town.get_instance_count()), culled)
	print("  of {instances}: {drawn} drawn, {late} of them late, {casters} casters".format(culled))
	root.get_texture().get_image().save_png("res://demo.png")

	press(KEY_2)
	var unoccluded := await settled()
	expect(unoccluded.hidden == 0 and unoccluded.drawn > culled.drawn, unoccluded)
	for key: Key in [KEY_1, KEY_3, KEY_4, KEY_5]:
		press(key)
	expect(not town.culling and not town.cull_shadows and root.use_taa and town.freeze, "a key did nothing")
	press(KEY_4)
	expect(not root.use_taa, "TAA stays on")
	if failures == 0:
		print("  passed demo")
	quit(failures)


## The statistics, which come some frames late.
func settled() -> Dictionary:
	for frame: int in 6:
		await RenderingServer.frame_post_draw
	return town.get_statistics()


func press(key: Key) -> void:
	var event := InputEventKey.new()
	event.physical_keycode = key
	event.pressed = true
	root.push_input(event)


func expect(holds: bool, what: Variant) -> void:
	if not holds:
		failures += 1
		print("  FAILURE in the demo: ", what)
