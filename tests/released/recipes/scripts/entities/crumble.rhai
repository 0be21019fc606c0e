// Shakes when stood on, falls away, and comes back once its place is clear.

const shake_ticks = 30;
const away_ticks = 120;

fn create() {
    this.body = "solid";
    this.ghost = true;
    this.sprite = "crate";
    this.home = this.y;
    enter("rest");
}

fn state_rest() {
    if riders().len() > 0 { enter("shake"); }
}

fn state_shake() {
    if this.state_time >= shake_ticks { enter("fall"); }
}

fn enter_fall() { this.body = "actor"; }

fn state_fall() {
    this.fall_and_collide();
    if this.state_time >= away_ticks && !alive(touching("player", 0, this.home - this.y)) { enter("rest"); }
}

fn exit_fall() {
    this.y = this.home;
    this.yvel = 0;
    this.body = "solid";
}

// Without this hook, it would be destroyed below the level.
fn fell() {}

// Only the picture shakes, so that riders do not.
fn draw() {
    let shake = if this.state == "shake" { this.state_time / 2 % 2 * 2 - 1 } else { 0 };
    draw_sprite(this.sprite, this.x + shake, this.y);
}
