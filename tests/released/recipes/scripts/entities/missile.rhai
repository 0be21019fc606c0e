// Steers toward the player, and bursts on whatever it hits.

const speed = 1.5;
const turn = 3.0;    // degrees a tick
const life_ticks = 300;

fn create() {
    this.w = 4;
    this.h = 4;
    this.color = "#ff8040";
    this.angle = prop("angle", 0);
    enter("fly");
}

fn state_fly() {
    let player = find("player");
    if alive(player) { this.steer(player.x - this.x, player.y - player.h / 2 - this.y); }
    this.xvel = speed * cos(to_radians(this.angle));
    this.yvel = speed * sin(to_radians(this.angle));
    if !move_and_collide() || this.state_time >= life_ticks { this.burst_into("shard", 4); }
}

// Turns the short way round.
fn steer(dx, dy) {
    let off = atan(dy, dx) - to_radians(this.angle);
    this.angle += clamp(to_degrees(atan(sin(off), cos(off))), -turn, turn);
}

fn touch_player(player) {
    player.send("hurt", this.x);
    this.burst_into("shard", 4);
}
