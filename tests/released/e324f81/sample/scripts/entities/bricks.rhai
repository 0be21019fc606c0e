// Paints a text level's walls as brick, with floorboards on top.
// Place it before all else, in the top row, or it is drawn over the entities that come earlier.

const tile = 16;      // px
const reach = 480;    // px each way from the camera; a paused view is wider than the game's

fn create() { this.ghost = true; }

fn draw() {
    let first = max(camera_x() - reach, 0) / tile;
    let last = min(camera_x() + reach, level_width() - 1) / tile;
    for column in first..=last {
        let x = column * tile + tile / 2;
        let sprite = "mill_floor";
        for y in range(tile / 2, level_height(), tile) {
            // Unlike ground_at, a line of one pixel is blind to crates and blocks.
            if line_clear(x, y, x, y) || slope_at(x, y) {
                sprite = "mill_floor";
            } else {
                draw_sprite(sprite, x, y + tile / 2);
                sprite = "mill_brick";
            }
        }
    }
}
