// Slides up into the ceiling while a switch holds it, and shuts again soon after.

const linger_ticks = 40;

fn create() {
    this.w = 8;
    this.h = 32;
    this.body = "solid";
    this.ghost = true;    // it may slide into the terrain
    this.depth = 1;       // and is drawn behind it
    this.color = "#94b0c2";
    this.channel = prop("channel", 1);
    this.shut_y = this.y;
    this.open_for = 0;
}

fn on_open(channel) {
    if channel == this.channel { this.open_for = linger_ticks; }
}

fn step() {
    let goal = if this.open_for > 0 { this.shut_y - this.h } else { this.shut_y };
    move_y(sign(goal - this.y));
    this.open_for = max(this.open_for - 1, 0);
}
