fn create() {
    this.w = 8;
    this.h = 8;
    this.owner = ();
    this.trail = [];
}

fn touch_player(player) {
    if alive(this.owner) { return; }
    this.owner = player;
    player.pet = this;
    persist();
    freeze(5);
}

fn step() {
    if !alive(this.owner) { return; }
    this.trail.push([this.owner.x, this.owner.y]);
    if this.trail.len() > 3 {
        let spot = this.trail.shift();
        this.x = spot[0];
        this.y = spot[1];
    }
}
