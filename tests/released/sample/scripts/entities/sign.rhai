// Shows its `text` while the player is near.

const reading_distance = 40;
const top = 22;        // of the caption, on the screen
const padding = 3;
const text_height = 9;

fn create() {
    this.ghost = true;    // so that a crate cannot shove it along
    this.sprite = "sign";
    this.text = prop("text", "");
}

fn draw_hud() {
    let player = find("player");
    if !alive(player) || hypot(player.x - this.x, player.y - this.y) > reading_distance { return; }
    let width = text_width(this.text);
    let left = (view_width - width) / 2;
    draw_rect(left - padding, top, width + 2 * padding, text_height + 2 * padding, "#17142bc0");
    draw_text(this.text, left, top + padding, "#fff4dc");
}
