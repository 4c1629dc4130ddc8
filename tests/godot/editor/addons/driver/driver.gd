@tool
extends EditorPlugin

const Level = preload("level.gd")
const ACTION = "Convert to Culled Nodes"

var failures = 0
var root


func _ready():
	await frames(10)
	while EditorInterface.get_resource_filesystem().is_scanning():
		await frames(1)
	Level.save("res://level.tscn")
	EditorInterface.open_scene_from_path("res://level.tscn")
	await frames(2)
	root = EditorInterface.get_edited_scene_root()
	for test in [conversion, the_scene_trees_menu, populate_surface, icon_and_warning, selection_bounds, inherited, help]:
		var before = failures
		await test.call()
		if failures == before:
			print("  passed editor-", test.get_method())
	await select([])
	await frames(10)
	print("  finished")
	get_tree().quit(failures)


func frames(count):
	for frame in count:
		await get_tree().process_frame


func expect(holds, what):
	if not holds:
		failures += 1
		print("  FAILURE in the editor: ", what)


func controls(type):
	return get_tree().root.find_children("*", type, true, false)


func select(nodes):
	EditorInterface.get_selection().clear()
	nodes.map(EditorInterface.get_selection().add_node)
	await frames(2)


func click(text, menus):
	for menu in menus:
		for item in menu.item_count:
			if menu.get_item_text(item) == text:
				menu.id_pressed.emit(menu.get_item_id(item))
				menu.index_pressed.emit(item)
				menu.hide()
				return
	expect(false, "no menu has " + text)


func history():
	return get_undo_redo().get_history_undo_redo(get_undo_redo().get_object_history_id(root))


func saved():
	var packed = PackedScene.new()
	packed.pack(root)
	var state = packed.get_state()
	return range(state.get_node_count()).map(func(node): return [
		state.get_node_path(node), state.get_node_type(node),
		range(state.get_node_property_count(node)).map(func(at): return [
			state.get_node_property_name(node, at), state.get_node_property_value(node, at)
		])
	])


func picture(packed = null):
	var viewport = SubViewport.new()
	viewport.size = Vector2i(200, 120)
	viewport.own_world_3d = true
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	if packed == null:
		packed = PackedScene.new()
		packed.pack(root)
	viewport.add_child(packed.instantiate())
	add_child(viewport)
	var camera = RenderingServer.camera_create()
	RenderingServer.camera_set_transform(camera, Transform3D(Basis.IDENTITY, Vector3(1, 9, 12)).looking_at(Vector3.ZERO))
	RenderingServer.viewport_attach_camera(viewport.get_viewport_rid(), camera)
	await frames(3)
	RenderingServer.force_draw()
	var image = viewport.get_texture().get_image()
	viewport.free()
	RenderingServer.free_rid(camera)
	return image


func differing(a, b):
	var ours = a.get_data()
	var theirs = b.get_data()
	return range(ours.size()).filter(func(at): return absi(ours[at] - theirs[at]) > 2).size()


func culled():
	return root.find_children("*", "CullisMultiMesh3D")


func conversion():
	var before = saved()
	var looked = await picture()
	await select([root.get_node("Ball/Shape"), root.get_node("Door")])
	click(ACTION, controls("PopupMenu"))
	expect(saved() == before, "what moves was converted")
	await select(root.get_children())
	click(ACTION, controls("PopupMenu"))
	var counts = culled().map(func(node): return node.multimesh.instance_count)
	counts.sort()
	expect(counts == Level.COUNTS, "the nodes hold %s" % [counts])
	expect(not root.has_node("Props") and not root.has_node("Rock"), "plain nodes stay")
	expect(root.get_node("Solid").mesh == null and root.has_node("Solid/Body"), "the collision went with its mesh")
	expect(not root.get_node("Grid").visible and not root.get_node("Fence").visible, "some are drawn twice")
	expect(["Ball/Shape", "Door", "Squashed"].all(func(path): return root.get_node(path).mesh), "one had to stay")
	expect(differing(looked, await picture()) < 10, "the picture changed")
	culled()[0].hide()
	expect(differing(looked, await picture()) > 50, "a converted node makes no difference")
	culled()[0].show()
	var after = saved()
	history().undo()
	expect(saved() == before, "undo left %s" % [saved()])
	history().redo()
	expect(saved() == after, "redo left %s" % [saved()])

	EditorInterface.save_scene_as("res://level.tscn", false)
	var loaded = ResourceLoader.load("res://level.tscn", "", ResourceLoader.CACHE_MODE_IGNORE)
	expect("CullisMultiMesh3D" in FileAccess.get_file_as_string("res://level.tscn"), "the scene was not saved")
	expect(differing(looked, await picture(loaded)) < 10, "the saved scene differs")


func the_scene_trees_menu():
	var single = MeshInstance3D.new()
	single.mesh = TorusMesh.new()
	root.add_child(single, true)
	single.owner = root
	var before = culled().size()
	await select([single])
	var dock = controls("SceneTreeDock")[0]
	dock.find_children("*", "SceneTreeEditor", true, false).map(func(tree): tree.rmb_pressed.emit(Vector2.ZERO))
	click(ACTION, dock.find_children("*", "PopupMenu", true, false))
	await frames(1)
	expect(culled().size() == before + 1 and not single.is_inside_tree(), "it did nothing")


func populate_surface():
	var node = CullisMultiMesh3D.new()
	node.name = "Scattered"
	root.add_child(node)
	node.owner = root
	await select([node])
	EditorInterface.edit_node(node)
	await frames(2)
	var editor = controls("MultiMeshEditor")[0]
	click("Populate Surface", controls("MenuButton").map(func(button): return button.get_popup()))
	var dialog = editor.find_children("*", "ConfirmationDialog", false, false)[0]
	var paths = dialog.find_children("*", "LineEdit", true, false)
	paths[0].text = "../Ball/Shape"
	paths[1].text = "../Ball/Shape"
	dialog.get_ok_button().pressed.emit()
	await frames(2)
	expect(node.multimesh != null and node.multimesh.instance_count == 128, "it was not populated")


func item_of(node):
	var tree = controls("SceneTreeDock")[0].find_children("*", "Tree", true, false).filter(func(it): return it.get_root())[0]
	return tree.get_root().get_children().filter(func(item): return item.get_text(0) == node.name)[0]


func tooltips(node):
	var item = item_of(node)
	return " ".join(range(item.get_button_count(0)).map(func(at): return item.get_button_tooltip_text(0, at)))


func shows_warning(node, words):
	for wait in 100:
		if words in tooltips(node).replace("\n", " ").replace("  ", ""):
			return true
		await get_tree().create_timer(0.1).timeout
	return false


func icon_and_warning():
	var node = root.get_node("Scattered")
	var culler = CullisCuller3D.new()
	root.add_child(culler, true)
	culler.owner = root
	await frames(3)
	expect(item_of(node).get_icon(0).resource_path.ends_with("icons/multimesh.svg"), "the node has no icon")
	expect(item_of(culler).get_icon(0).resource_path.ends_with("icons/culler.svg"), "the culler has no icon")
	expect(not "warning" in tooltips(node), tooltips(node))
	root.get_node("Surroundings").environment.ssao_enabled = true
	expect(await shows_warning(node, "allow_late_shading"), tooltips(node))
	root.get_node("Surroundings").environment.ssao_enabled = false
	node.material_override = ShaderMaterial.new()
	node.material_override.shader = Shader.new()
	node.material_override.shader.code = "shader_type spatial; void vertex() { VERTEX.y += 1.0; }"
	expect(await shows_warning(node, "extra_cull_margin"), tooltips(node))


## The editor frames a selection by the bounds that it draws.
func selection_bounds():
	var node = CullisMultiMesh3D.new()
	root.add_child(node, true)
	node.owner = root
	node.add_instance(node.add_mesh(BoxMesh.new()), Transform3D(Basis.IDENTITY, Vector3(40, 0, 0)))
	var scenario = root.get_world_3d().scenario
	var around = AABB(Vector3(39, -1, -1), Vector3(2, 2, 2))
	await select([node])
	await frames(3)
	var found = RenderingServer.instances_cull_aabb(around, scenario)
	expect(found.size() == 1 and instance_from_id(found[0]).get_parent() == node, "the instance is not in the scene")
	expect(node.get_child(0, true).get_aabb().is_equal_approx(around.grow(-0.5)), "its bounds are wrong")


func inherited():
	var file = FileAccess.open("res://gate.tscn", FileAccess.WRITE)
	file.store_line('[gd_scene format=3]\n[ext_resource type="PackedScene" path="res://fence.tscn" id="1"]')
	file.store_line('[node name="Gate" instance=ExtResource("1")]')
	file.close()
	await select([])
	EditorInterface.open_scene_from_path("res://gate.tscn")
	await frames(3)
	root = EditorInterface.get_edited_scene_root()
	await select([root])
	click(ACTION, controls("PopupMenu"))
	var packed = PackedScene.new()
	packed.pack(root)
	var again = packed.instantiate()
	expect(again.get_node("Post").mesh == null and again.get_node("CulledPost").multimesh, "it is drawn twice, or never")
	again.free()


func help():
	for page in [["CullisMultiMesh3D", ["baked", "Removes many instances", "It is never missing"]], ["CullisCuller3D", ["scatter"]]]:
		EditorInterface.get_script_editor().goto_help("class_name:" + page[0])
		await frames(10)
		var text = " ".join(controls("RichTextLabel").map(func(label): return label.get_parsed_text()))
		expect(page[1].all(func(words): return words in text), "the help of %s lacks its text" % page[0])
