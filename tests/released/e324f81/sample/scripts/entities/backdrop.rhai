// The inside of the mill: a timber wall with turning cogs, and the stream at its foot.
// The sky shows through the windows. With no step(), it costs a search nothing.

const bay = 256;           // px, each side of the wall's picture
const drift = 0.5;         // share of the camera's move that the wall follows 0..1
const cog_speed = 0.5;     // degrees a tick
const water_speed = 0.5;   // px a tick

fn create() {
    this.ghost = true;
    this.depth = 2;    // behind the terrain and the wheels
}

fn draw() {
    let floor = level_height();
    let shift = to_int(camera_x() * drift) % bay;
    let flow = to_int(tick() * water_speed) % bay;
    let turn = tick() * cog_speed;
    draw_rect(0, 0, level_width(), floor - bay, "#33233a");    // the roof
    for x in range(-bay, level_width() + bay, bay) {
        draw_sprite("mill_wall", x + shift, floor);
        draw_sprite("mill_cog", x + shift + 46, floor - 122, 0, #{ angle: turn });
        draw_sprite("mill_cog", x + shift + 83, floor - 143, 0, #{ angle: 18 - turn });
    }
    for x in range(-bay, level_width() + bay, bay) { draw_sprite("mill_water", x + flow, floor); }
}
