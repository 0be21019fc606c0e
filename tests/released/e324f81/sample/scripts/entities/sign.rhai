// Shows its `text` while the player is near. An action in brackets, such as [jump], shows as what to press.

const reading_distance = 40;    // px from the player

fn create() {
    this.ghost = true;    // so that a crate cannot shove it along
    this.sprite = "sign";
    this.text = prop("text", "").to_string();
}

fn draw_hud() {
    let player = find("player");
    if !alive(player) || hypot(player.x - this.x, player.y - this.y) > reading_distance { return; }
    let text = name_controls(this.text);
    draw_panel(20, text_width(text) + 8, 15);
    draw_centered(text, 23, text_color, 1);
}
