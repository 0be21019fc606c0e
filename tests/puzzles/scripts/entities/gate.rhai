// An exit that takes holding its `key` for a while.

fn create() {
    this.ghost = true;
    this.held_for = 0;
}

fn step() {
    this.held_for = if alive(touching("player")) && held(prop("key", "up")) { this.held_for + 1 } else { 0 };
    if this.held_for >= prop("ticks", 45) { load_level("ending"); }
}
