# tests/godot/run has the editor import koala.obj.
extends "res://twins.gd"


func test_distant_koalas_get_the_lods_that_godot_made_on_import():
	var koala = load("res://koala.obj")
	var finest = koala.surface_get_array_index_len(0) / 3
	var size = koala.get_aabb().get_longest_axis_size()
	var own = [[0, Transform3D(Basis.from_scale(Vector3.ONE * 3 / size), Vector3(3, 2, 17)), Color.WHITE]]
	for i in 64:
		own.append([0, Transform3D(Basis.from_scale(Vector3.ONE * 2 / size), Vector3(3 * (i % 8), 3 * (i / 8) + 9, -40)), Color.WHITE])
	node.multimesh = multimesh_of(koala, own)
	await draw()
	var found = levels()
	var distant = found.keys().filter(func(triangles): return triangles < finest / 50)
	print("  of %d triangles: %s" % [finest, found])
	expect(distant.reduce(func(sum, triangles): return sum + found[triangles], 0) == 64, str(found))
	expect(found.keys().max() > finest / 50, "the near one is coarse too: %s" % found)
	expect(difference(picture(get_window()), picture(reference)) > 500, "the koalas make no difference")
