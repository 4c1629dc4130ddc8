## The demo's town with a model from a glTF file for each house, and Godot's own LODs of that.
extends "res://bench/town.gd"


## Godot chooses a MultiMesh's LOD as if its instances were not scaled, so by default these houses get holes. A bias of
## their mean scale gives them the LODs that Cullis does.
static func variants() -> Array[String]:
	return ["stock, 32 m", "stock, 32 m, equal LOD", "stock, 64 m, equal LOD", "Cullis", "Cullis, no occlusion"]


func house() -> Mesh:
	var scene := load_file()
	var mesh: Mesh = scene.find_children("*", "MeshInstance3D", true, false)[0].mesh
	scene.free()
	# It takes the place of a box whose sides are 1 long.
	var bounds := mesh.get_aabb()
	var tool := SurfaceTool.new()
	tool.append_from(mesh, 0, Transform3D(Basis.IDENTITY, -bounds.get_center()).scaled(bounds.size.inverse()))
	return with_lods(tool.commit())
