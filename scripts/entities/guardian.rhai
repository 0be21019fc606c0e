// Guards a spot with a pattern: hops, a crouch, a leap that shakes the floor, and a rest.
// Be in the air as it lands. Only while it rests can it be stomped or blasted.

const sight = 112;           // px at which it notices the player
const hops = 2;              // before each leap 0..5
const hop_speed = 1.8;       // upward
const leap_speed = 4.2;      // upward
const warning_ticks = 40;    // of the crouch
const rest_ticks = 120;      // after the leap
const quake_reach = 56;      // px along the floor that its landing hurts
const bounce_speed = 3.2;    // of a player who stomps it

fn create() {
    this.w = 22;
    this.h = 20;
    this.sprite = "guardian_rest";
    enter("guard");
}

fn state_guard() {
    while !this.has_player_within(sight) { wait(1); }
    this.sprite = "guardian";
    for hop in 0..hops { this.jump(hop_speed); }
    this.sprite = "guardian_crouch";
    wait(warning_ticks);
    this.sprite = "guardian";
    this.jump(leap_speed);
    this.shake_floor();
    enter("rest");
}

fn state_rest() {
    this.sprite = "guardian_rest";
    wait(rest_ticks);
    enter("guard");
}

// It goes on meanwhile, whatever the state is waiting for.
fn step() { this.fall_and_collide(); }

// Returns once it has landed.
fn jump(speed) {
    this.yvel = -speed;
    wait(1);
    while !on_ground() { wait(1); }
}

fn shake_floor() {
    camera_shake(3, 20);
    play("blast");
    let player = find("player");
    if this.has_player_within(quake_reach) && player.y == this.y { player.send("hurt", this.x); }
}

fn has_player_within(distance) {
    let player = find("player");
    alive(player) && hypot(player.x - this.x, player.y - this.y) <= distance
}

fn touch_player(player) {
    if this.state == "rest" && this.is_stomped_by(player) {
        player.send("launch", bounce_speed);
        this.burst_into("shard", 12);
    } else {
        player.send("hurt", this.x);
    }
}

fn on_blast(x) {
    if this.state == "rest" { this.burst_into("shard", 12); }
}
