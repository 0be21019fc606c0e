// Rises `tiles` tiles from its foot. Its top is a one-way, to stand on.

fn create() {
    this.w = 12;
    this.h = 16 * prop("tiles", 3);
    this.body = "jumpthrough";
    this.ghost = true;
    this.depth = 1;
}

fn touch_player(player) {
    if held("up") { player.send("climb", this); }
}

fn step() {
    if !held("down") { return; }
    for rider in riders() { rider.send("climb", this); }
}

fn draw() {
    for x in [this.bbox_left, this.bbox_right] { draw_line(x, this.bbox_top, x, this.bbox_bottom, "#c08850"); }
    for y in range(this.bbox_top, this.y, 4) { draw_line(this.bbox_left, y, this.bbox_right, y, "#c08850"); }
}
