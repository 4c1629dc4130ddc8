## Times whole frames of each scene, in stock Godot and with Cullis. docs/godot.md has the method.
##
## After "--" it takes the names of scenes, --level=FILE, --house=FILE, --pictures=FOLDER, --frames=N and
## --rounds=N. The files are glTF.
extends Node

const Scene := preload("res://bench/scene.gd")
const SCENES: Dictionary[String, GDScript] = {
	"town": preload("res://bench/town.gd"),
	"taa": preload("res://bench/taa.gd"),
	"models": preload("res://bench/models.gd"),
	"foliage": preload("res://bench/foliage.gd"),
	"level": preload("res://bench/level.gd"),
	"nodes": preload("res://bench/nodes.gd"),
}
## The options that name the files of scenes.
const FILES: Dictionary[String, String] = {"models": "house", "level": "level"}
## Long enough for the GPU to finish a frame of the scenes whose main thread is timed.
const IDLE_USEC: int = 12000

var _options: Dictionary[String, String] = {"level": "", "house": "", "pictures": "", "frames": "120", "rounds": "3"}


func _ready() -> void:
	var wanted: Array[String] = []
	for argument: String in OS.get_cmdline_user_args():
		var option := argument.trim_prefix("--").get_slice("=", 0)
		if argument in SCENES:
			wanted.append(argument)
		elif option in _options and "=" in argument:
			_options[option] = argument.split("=", true, 1)[1]
		else:
			printerr("%s is neither one of %s nor one of the options %s" % [argument, SCENES.keys(), _options.keys()])
			return get_tree().quit(2)
	DisplayServer.window_set_vsync_mode(DisplayServer.VSYNC_DISABLED)
	print("%s, %s" % [RenderingServer.get_video_adapter_name(), get_window().size])
	for scene: String in wanted if wanted else SCENES.keys():
		if scene in FILES and not FileAccess.file_exists(_options[FILES[scene]]):
			print("%s: left out, since --%s names no file" % [scene, FILES[scene]])
		else:
			await _compare(scene)
	get_tree().quit()


## The variants take turns, so that a drift of the machine's speed counts for all alike.
func _compare(scene: String) -> void:
	var variants: Array[String] = SCENES[scene].variants()
	var times: Array[Array] = []
	times.resize(variants.size())
	for turn: int in int(_options.rounds):
		for index: int in variants.size():
			var stage: Scene = SCENES[scene].new()
			stage.variant = variants[index]
			stage.file = _options.get(FILES.get(scene, ""), "")
			add_child(stage)
			times[index].append(await _time(stage))
			if turn == 0 and _options.pictures:
				var file := "%s-%d.png" % [scene, index]
				get_viewport().get_texture().get_image().save_png(_options.pictures.path_join(file))
			await get_tree().process_frame
			stage.free()
	for index: int in variants.size():
		var own := times[index]
		own.sort()
		print("%-8s %-32s %8.3f ms (%.3f to %.3f)" % [scene, variants[index], own[own.size() >> 1], own[0], own[-1]])


## The mean of a frame, in milliseconds. The first half of the way is not timed: shaders compile, and culling settles.
func _time(stage: Scene) -> float:
	var frames := int(_options.frames)
	var total: int = 0
	for frame: int in 2 * frames:
		var start := Time.get_ticks_usec()
		if stage.times_main_thread:
			while Time.get_ticks_usec() - start < IDLE_USEC:
				pass
			start = Time.get_ticks_usec()
		stage.step(float(frame) / frames - 1.0)
		await RenderingServer.frame_post_draw
		total += Time.get_ticks_usec() - start if frame >= frames else 0
	return total / 1000.0 / frames
