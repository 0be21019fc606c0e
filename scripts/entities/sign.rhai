// Shows its `text` while the player is near.

const reading_distance = 28;

fn create() {
    this.depth = 1;
    this.sprite = "sign";
    this.text = prop("text", "");
}

fn draw_hud() {
    let player = find("player");
    if !alive(player) || hypot(player.x - this.x, player.y - this.y) > reading_distance { return; }
    let width = text_width(this.text);
    let left = (view_width - width) / 2;
    draw_rect(left - 4, 22, width + 8, 14, "#17142bc0");
    draw_text(this.text, left, 25, "#fff4dc");
}
