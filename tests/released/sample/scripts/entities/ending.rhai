// The last screen. Down starts the game again.

fn create() { this.visible = false; }

fn step() {
    if pressed("down") {
        forget_all();
        load_level(prop("to", level_name()));
    }
}

fn draw_hud() {
    this.say("You made it home!", 52, 2, "#ffd75e");
    this.say(`Coins found: ${recall("coins", 0)}`, 76, 1, "#fff4dc");
    this.say("Press Down to play again", 92, 1, "#b2bdd2");
}

fn say(text, y, scale, color) {
    draw_text(text, (view_width - text_width(text, scale)) / 2, y, color, scale);
}
