// Walks to and fro, turning at walls and ledges. It hurts, unless it is stomped.

const bounce_speed = 3.2;    // of a player who stomps it
const usual_speed = 0.5;     // unless the level gives one
const knock_back = 2.2;      // its speed after a blast
const flat_ticks = 30;       // from a stomp until it goes
const hit_stop = 4;          // ticks that a stomp stops time

fn create() {
    this.w = 12;
    this.h = 10;
    this.speed = prop("speed", usual_speed);
    this.facing = prop("facing", -1);
    this.sprite = "walker";
    enter("walk");
}

fn state_walk() {
    if wall_on_side(this.facing) || on_ground() && this.at_ledge() { this.facing = -this.facing; }
    this.xvel = this.facing * this.speed;
}

fn state_thrown() {
    if this.yvel >= 0 && on_ground() { enter("walk"); }
}

fn enter_flat() {
    this.sprite = "walker_flat";
    this.xvel = 0;
    freeze(hit_stop);
    play("stomp");
}

fn state_flat() {
    wait(flat_ticks);
    destroy();
}

fn step() { this.fall_and_collide(); }

// Down a ramp, the ground ahead is as much lower as it is further on.
fn at_ledge() {
    let reach = this.w / 2 + 1;
    let ahead = this.x + this.facing * reach;
    !ground_at(ahead, this.y) && !ground_at(ahead, this.y + reach)
}

fn touch_player(player) {
    if this.state == "flat" { return; }
    if this.is_stomped_by(player) {
        player.send("launch", bounce_speed);
        enter("flat");
    } else {
        player.send("hurt", this.x);
    }
}

fn on_blast(x) {
    if this.state == "flat" { return; }
    this.knock_away_from(x, knock_back);
    enter("thrown");
}

fn crushed(by) { destroy(); }
