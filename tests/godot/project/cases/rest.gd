extends "res://twins.gd"


## In how many of those frames it had occlusion.
func occluding_in(count):
	var found = 0
	for frame in count:
		await draw()
		found += int(node.get_statistics().is_occluding)
	return found


func test_occlusion_rests_in_the_open_and_wakes_behind_a_wall():
	var ball = coloured(SphereMesh.new())
	ball.radial_segments = 16
	ball.rings = 8
	share(grid_of(ball, 18))
	set_both("cast_shadow", GeometryInstance3D.SHADOW_CASTING_SETTING_OFF)
	set_both("transform", Transform3D(Basis.from_scale(Vector3.ONE * 0.3), Vector3(-4, 0, -6)))
	both(func(side): side.wall.hide())
	look(Vector3(-4, 14, 6), Vector3(-4, 0, -4))
	await draw()
	expect(await occluding_in(30) == 30, "it has no occlusion at first")
	await occluding_in(35)
	var trials = await occluding_in(32)
	expect(trials == 2 and node.get_statistics().is_culled, "it had occlusion in %d frames of 32" % trials)
	await same("resting")
	look(Vector3(-4, 2, 8), Vector3(-4, 1, 0))
	both(func(side): side.wall.show())
	await occluding_in(40)
	expect(await occluding_in(8) == 8 and (await settled("woken")).hidden > 250, str(node.get_statistics()))
