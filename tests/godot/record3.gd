# As record4.gd, for Godot 3. That gives a script no arguments of its own, so they come as the lines of RECORD.
extends SceneTree

var design := Vector2(
	ProjectSettings.get_setting("display/window/size/width"),
	ProjectSettings.get_setting("display/window/size/height"))


func _initialize() -> void:
	var args: Array = OS.get_environment("RECORD").split("\n")
	var folder: String = args.pop_front()
	for scene in args:
		var stem: String = folder.plus_file(scene.get_file().get_basename())
		yield(record(scene, stem, design, Vector2.ZERO), "completed")
		yield(record(scene, stem, design, Vector2(136, -24)), "completed")
		yield(record(scene, stem, design, Vector2(-72, 32)), "completed")
		yield(record(scene, stem, design + Vector2(64, 32), Vector2.ZERO), "completed")
	quit()


func record(scene: String, stem: String, size: Vector2, move: Vector2) -> void:
	paused = true
	var view := Viewport.new()
	view.size = size
	view.render_target_update_mode = Viewport.UPDATE_ALWAYS
	view.render_target_v_flip = true
	view.usage = Viewport.USAGE_2D
	root.add_child(view)
	view.add_child(load("res://" + scene).instance())
	yield(self, "idle_frame")

	var camera: Camera2D = null
	for node in get_nodes_in_group("__cameras_%d" % view.get_viewport_rid().get_id()):
		if node is Camera2D and node.current:
			camera = node
	if camera == null:
		camera = Camera2D.new()
		camera.anchor_mode = Camera2D.ANCHOR_MODE_FIXED_TOP_LEFT
		view.add_child(camera)
		camera.make_current()
	camera.smoothing_enabled = false
	camera.global_position += move
	camera.force_update_scroll()
	yield(self, "idle_frame")
	yield(self, "idle_frame")
	yield(VisualServer, "frame_post_draw")
	var corner: Vector2 = -view.canvas_transform.origin
	var at: String = "start" if move == Vector2.ZERO else "%s,%s" % [stepify(corner.x, 0.01), stepify(-corner.y, 0.01)]
	var picture: Image = view.get_texture().get_data()
	picture.convert(Image.FORMAT_RGB8)
	picture.save_png("%s@%dx%d@%s@0.png" % [stem, size.x, size.y, at])
	view.free()
