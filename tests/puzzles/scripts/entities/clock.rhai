// All that changes in a real game and means nothing: timers, counters and particles.

fn create() {
    this.ghost = true;
    this.ticks = 0;
    this.jumps = 0;
}

fn step() {
    this.ticks += 1;
    remember("time", this.ticks);
    let player = find("player");
    if pressed("jump") && alive(player) {
        this.jumps += 1;
        remember("jumps", this.jumps);
        spawn("piece", player.x, player.y);
    }
}
