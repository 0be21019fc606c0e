// Bursts when it is landed on, blasted or crushed, and leaves a coin.

const shards = 6;            // pieces when it breaks
const bounce_speed = 2.5;    // of a player who lands on it

fn create() {
    this.w = 12;
    this.h = 12;
    this.sprite = "pot";
}

fn step() { this.fall_and_collide(); }

fn touch_player(player) {
    if this.is_stomped_by(player) {
        player.send("launch", bounce_speed);
        this.smash();
    }
}

fn on_blast(x) { this.smash(); }
fn crushed(by) { this.smash(); }

fn smash() {
    spawn("coin", this.x, this.y);
    this.burst_into("shard", shards);
}
