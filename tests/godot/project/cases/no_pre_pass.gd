# For a project without the depth pre-pass, whose opaque pass can draw late instances.
extends "res://cases/effects.gd"


func test_taa_and_refraction_have_occlusion():
	expect(not ProjectSettings.get_setting("rendering/driver/depth_prepass/enable"), "the project has a pre-pass")
	share(grid_of(coloured(BoxMesh.new())))
	await reveal("without a pre-pass")
	add_pane()
	configure("use_taa", true)
	await reveal("with TAA and refraction")
	warns("")
	both(func(side): side.environment.ssao_enabled = true)
	await does_without_occlusion("SSAO")
