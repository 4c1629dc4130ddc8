# Global illumination must take in every instance, and light those that are drawn.
extends "res://twins.gd"


func start():
	var box = coloured(BoxMesh.new())
	box.material.emission_enabled = true
	box.material.emission = Color.DARK_ORANGE
	share(grid_of(box, 14))


func test_voxel_gi():
	start()
	await same_from_fewer("without it")
	var unlit = picture(get_window())
	# This one is behind the camera, and is not in the MultiMesh.
	var glowing = Transform3D(Basis.from_scale(Vector3.ONE * 3), Vector3(1.5, 2, 23))
	node.add_instance(0, glowing)
	meshes = [node.multimesh.mesh]
	instances[0] = [0, glowing, Color.WHITE]
	refresh()
	for gi in add_to_both(func(): return VoxelGI.new()):
		gi.size = Vector3(50, 10, 54)
		gi.subdiv = VoxelGI.SUBDIV_64
		gi.bake(gi.get_parent())
	await draw()
	await stroll(2, "baked")
	look(Vector3(1.5, 4, 19.5), Vector3(0, 1, 0))
	await same_from_fewer("baked")
	expect(difference(unlit, picture(get_window())) > 1000, "VoxelGI makes no difference")
	warns("VoxelGI")


func test_sdfgi():
	start()
	await same_from_fewer("without it")
	var unlit = picture(get_window())
	both(func(side):
		side.environment.sdfgi_cascades = 1
		side.environment.sdfgi_min_cell_size = 0.6
		side.environment.sdfgi_enabled = true
	)
	# On a GPU, SDFGI differs by this much between two plain viewports too.
	tolerance = 1
	for frame in 3:
		await same_from_fewer("converging")
	expect(difference(unlit, picture(get_window())) > 1000, "SDFGI makes no difference")
	warns("SDFGI")


## A MultiMesh has no lightmap of its own. It is lit by a lightmap's probes.
func test_a_lightmaps_probes():
	share(grid_of(coloured(BoxMesh.new())))
	set_both("gi_mode", GeometryInstance3D.GI_MODE_DYNAMIC)
	await same_from_fewer("without it")
	var unlit = picture(get_window())
	var harmonics = PackedColorArray()
	for i in 4 * 9:
		harmonics.append(Color(3, 0, 0) if i % 9 == 0 else Color.BLACK)
	var lightmap = RenderingServer.lightmap_create()
	RenderingServer.lightmap_set_probe_bounds(lightmap, AABB(-100 * Vector3.ONE, 200 * Vector3.ONE))
	var corners = PackedVector3Array([Vector3(-90, -90, -90), Vector3(300, -90, -90), Vector3(-90, 300, -90), Vector3(-90, -90, 300)])
	# A tree of one plane, with the one tetrahedron on both sides.
	var tree = PackedFloat32Array([0, 1, 0, 0]).to_byte_array().to_int32_array() + PackedInt32Array([-1, -1])
	RenderingServer.lightmap_set_probe_capture_data(lightmap, corners, harmonics, [0, 1, 2, 3], tree)
	RenderingServer.lightmap_set_probe_capture_update_speed(1e6)
	var placed = [culled, plain].map(func(side): return RenderingServer.instance_create2(lightmap, side.get_world_3d().scenario))
	await draw()
	await reveal("lit by probes")
	expect(difference(unlit, picture(get_window())) > 1000, "the lightmap makes no difference")
	(placed + [lightmap]).map(RenderingServer.free_rid)
