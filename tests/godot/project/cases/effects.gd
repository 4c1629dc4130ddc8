# Where a late instance would be shaded differently, there is no occlusion until the user allows it.
extends "res://twins.gd"


class Counter extends CompositorEffect:
	var calls = 0

	func _render_callback(_moment, _data):
		calls += 1


func does_without_occlusion(cause):
	for visible in [true, true, false, true]:
		both(func(side): side.wall.visible = visible)
		await same_from_fewer("with " + cause)
		expect(not node.get_statistics().is_occluding, "it has occlusion with " + cause)
	warns(cause)
	warns("allow_late_shading")


func add_pane():
	return add_to_both(func():
		var pane = MeshInstance3D.new()
		pane.mesh = SphereMesh.new()
		pane.mesh.material = StandardMaterial3D.new()
		pane.mesh.material.refraction_enabled = true
		pane.mesh.material.albedo_color.a = 0.2
		pane.transform = Transform3D(Basis.from_scale(Vector3.ONE * 3), Vector3(0, 3.5, 15))
		return pane
	)


func test_ssao_until_it_is_allowed():
	share(grid_of(coloured(BoxMesh.new())))
	await settled("at first")
	both(func(side): side.environment.ssao_enabled = true)
	await does_without_occlusion("SSAO")
	node.allow_late_shading = true
	warns("")
	expect((await settled("allowed")).hidden > 10, "nothing is hidden")
	both(func(side): side.wall.hide())
	await draw()
	expect(difference(picture(get_window()), picture(reference)) > 0, "the late instances have SSAO")
	tolerance = 64
	expect(difference(picture(get_window()), picture(reference)) == 0, "something is missing")
	tolerance = 0
	await same_from_fewer("a frame later")
	both(func(side): side.wall.show())
	await settled("hidden again")
	look(Vector3(-4, 3, -25), Vector3.ZERO)
	await same_from_fewer("after a cut")


func test_blended_instances_have_occlusion_under_any_effect():
	var box = coloured(BoxMesh.new())
	box.material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	box.material.albedo_color.a = 0.6
	share(grid_of(box))
	both(func(side): side.environment.ssao_enabled = true)
	await reveal("blended, with SSAO")
	warns("")


func test_refraction_only_while_it_is_in_view():
	share(grid_of(coloured(BoxMesh.new())))
	await settled("at first")
	var panes = add_pane()
	both(func(side): side.wall.hide())
	await same_from_fewer("in the frame that it comes")
	await does_without_occlusion("reads the screen")
	for pane in panes:
		pane.position.z = 30
	await reveal("with the pane behind the camera")


func test_materials_of_the_node_itself():
	var box = coloured(BoxMesh.new())
	share(grid_of(box))
	box.material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_DEPTH_PRE_PASS
	await does_without_occlusion("alpha pre-pass")
	box.material.transparency = BaseMaterial3D.TRANSPARENCY_DISABLED
	box.material.next_pass = StandardMaterial3D.new()
	box.material.next_pass.cull_mode = BaseMaterial3D.CULL_FRONT
	box.material.next_pass.grow = true
	box.material.next_pass.grow_amount = 0.1
	await does_without_occlusion("opaque next pass")
	box.material = null
	configure("debug_draw", Viewport.DEBUG_DRAW_LIGHTING)
	await does_without_occlusion("debug draw")
	configure("debug_draw", Viewport.DEBUG_DRAW_DISABLED)
	box.material = shaded_by("render_mode shadow_to_opacity;")
	for visible in [true, true, false]:
		both(func(side): side.wall.visible = visible)
		await same_from_fewer("with shadow to opacity")


func test_a_decal_with_normals_only_where_it_touches_the_node():
	share(grid_of(coloured(BoxMesh.new())))
	var decals = add_to_both(func():
		var decal = Decal.new()
		decal.texture_albedo = GradientTexture2D.new()
		decal.texture_albedo.gradient = Gradient.new()
		decal.size = Vector3(10, 6, 10)
		decal.position = Vector3(-4, 1, -3)
		return decal
	)
	await reveal("under a decal of colour")
	decals.map(func(decal): decal.texture_normal = decal.texture_albedo)
	await does_without_occlusion("a decal")
	decals.map(func(decal): decal.position.y = 8)
	await reveal("with the decal above")


func test_the_users_compositor_stays_and_runs():
	share(grid_of(coloured(BoxMesh.new())))
	for holder in [culled.surroundings, culled.camera]:
		var effect = Counter.new()
		effect.effect_callback_type = CompositorEffect.EFFECT_CALLBACK_TYPE_POST_TRANSPARENT
		var compositor = Compositor.new()
		compositor.compositor_effects = [null, effect]
		holder.compositor = compositor
		var first = frames
		await reveal("with an effect")
		expect(effect.calls == frames - first, "it ran %d times in %d frames" % [effect.calls, frames - first])
		expect(holder.compositor == compositor and compositor.compositor_effects.size() == 2, "it was changed")
		effect.effect_callback_type = CompositorEffect.EFFECT_CALLBACK_TYPE_POST_OPAQUE
		await does_without_occlusion("compositor effect")
		expect(effect.calls == frames - first, "it stopped with the occlusion")
	var last = culled.camera.compositor.compositor_effects[1]
	last.effect_callback_type = CompositorEffect.EFFECT_CALLBACK_TYPE_POST_TRANSPARENT
	await settled("with occlusion again")
	node.free()
	last.calls = 0
	await draw()
	expect(last.calls == 1, "it stopped with the node")
