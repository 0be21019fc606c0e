// A floor plate. While the player or a crate is on it, it holds open the doors on its `channel`.

fn create() {
    this.w = 12;
    this.h = 3;
    this.ghost = true;    // or a crate would push it along
    this.channel = prop("channel", 1);
    this.down = false;
}

fn step() {
    this.down = alive(touching("player")) || alive(touching("crate"));
    this.color = if this.down { "#38b764" } else { "#b13e53" };
    if !this.down { return; }
    for door in find_all("door") { door.send("open", this.channel); }
}
