## The demo's town with TAA, under which the default is to do without occlusion.
extends "res://bench/town.gd"


static func variants() -> Array[String]:
	return ["stock, 32 m", "stock, 64 m", "Cullis", "Cullis, late shading"]


func _ready() -> void:
	super()
	_town.occlusion = true
	_town.allow_late_shading = variant == "Cullis, late shading"
	get_viewport().use_taa = true


func _exit_tree() -> void:
	get_viewport().use_taa = false
