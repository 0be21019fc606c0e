fn create() {
    this.ghost = true;
    this.angle_given = prop("tile_angle", 0);
    this.mirrored = prop("tile_mirrored", false);
    this.sprite = "spark/lit";
    enter("lit");
}

fn state_lit() { this.shown = this.frame; }

fn state_out() {
    if this.sprite_done { destroy(); }
}

fn touch_player(player) {
    if this.state == "out" { return; }
    player.send("spark", random(0, 9));
    this.sprite = "spark/out";
    enter("out");
}
