
// ---- Ladders. A ladder sends "climb" to a player who takes hold of it.

const climb_speed = 1;    // whole pixels a tick

fn on_climb(ladder) {
    // Not while rising, or holding up would undo a jump off the ladder.
    if this.state !in ["ground", "air"] || this.yvel < 0 { return; }
    if !move_x(ladder.x - this.x) { return; }
    if this.y == ladder.bbox_top && !drop_through() { return; }
    enter("climb");
}

fn enter_climb() {
    this.sprite = "player_jump";
    this.xvel = 0;
    this.yvel = 0;
    this.coyote = 0;
    this.lift_speed = 0.0;
    this.floor_vel = [0, 0];
}

fn state_climb() {
    let ladder = touching("ladder");
    if !alive(ladder) { return enter("air"); }
    if pressed("jump") { return this.jump(); }
    if held("up") { move_y(max(-climb_speed, ladder.bbox_top - this.y)); }
    if held("down") { move_y(climb_speed); }
    if on_ground() { enter("ground"); }
}
