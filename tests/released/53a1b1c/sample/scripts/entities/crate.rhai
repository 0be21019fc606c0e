// A box to push, stack, stand on and blow up.

const splinters = 8;    // pieces when it breaks

fn create() {
    this.body = "solid";
    this.sprite = "crate";
    this.home = [this.x, this.y];
}

fn step() {
    if on_ground() { this.yvel = 0; } else { this.fall_and_collide(); }
}

// The result tells the pusher whether it gave way.
fn on_push(dir) { on_ground() && move_x(dir, true) }

fn on_blast(x) { this.burst_into("splinter", splinters); }
fn crushed(by) { this.burst_into("splinter", splinters); }

// One that is lost down a pit comes back, once its place is clear.
fn fell() {
    let dx = this.home[0] - this.x;
    let dy = this.home[1] - this.y;
    if !wall_at(dx, dy) && !alive(touching("player", dx, dy)) {
        this.x += dx;
        this.y += dy;
    }
}
