# Draws scenes in Godot 4, for `scripts/record-godot`. Its arguments are a folder for the pictures, and the scenes.
#
# A picture is named SCENE@WIDTHxHEIGHT@CAMERA@SECONDS.png. CAMERA is `start`, or the view's lower left with Y up.
extends SceneTree

const FRAMES_A_SECOND: int = 60

var design := Vector2i(
	ProjectSettings.get_setting("display/window/size/viewport_width"),
	ProjectSettings.get_setting("display/window/size/viewport_height"))


func _initialize() -> void:
	var args: PackedStringArray = OS.get_cmdline_user_args()
	for scene: String in args.slice(1):
		var stem: String = args[0].path_join(scene.get_file().get_basename())
		await record(scene, stem, design, Vector2.ZERO, 0.0)
		await record(scene, stem, design, Vector2(136, -24), 0.0)
		await record(scene, stem, design, Vector2(-72, 32), 0.75)
		await record(scene, stem, design + Vector2i(64, 32), Vector2.ZERO, 0.0)
	quit()


func record(scene: String, stem: String, size: Vector2i, move: Vector2, seconds: float) -> void:
	paused = true
	var view := SubViewport.new()
	view.size = size
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	view.canvas_item_default_texture_filter = root.canvas_item_default_texture_filter
	root.add_child(view)
	view.add_child((load("res://" + scene) as PackedScene).instantiate())
	await process_frame

	if not view.get_camera_2d():
		var added := Camera2D.new()
		added.anchor_mode = Camera2D.ANCHOR_MODE_FIXED_TOP_LEFT
		view.add_child(added)
	var camera: Camera2D = view.get_camera_2d()
	camera.position_smoothing_enabled = false
	camera.global_position += move
	camera.force_update_scroll()
	await process_frame

	paused = false
	for _frame: int in roundi(seconds * FRAMES_A_SECOND):
		await process_frame
	paused = true
	await process_frame
	await RenderingServer.frame_post_draw
	var corner: Vector2 = -view.canvas_transform.origin
	var at: String = "start" if move == Vector2.ZERO else "%s,%s" % [short(corner.x), short(-corner.y)]
	var picture: Image = view.get_texture().get_image()
	picture.convert(Image.FORMAT_RGB8)
	picture.save_png("%s@%dx%d@%s@%s.png" % [stem, size.x, size.y, at, short(seconds)])
	view.free()


func short(number: float) -> String:
	return String.num(number + 0.0, 2).trim_suffix(".0")
