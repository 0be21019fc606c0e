// A wall that goes when the player walks into it with enough `keys` and `coins`.

fn create() {
    this.h = 32;
    this.body = "solid";
}

fn bumped(other, dx, dy) {
    if other.kind == "player" && other.keys >= prop("keys", 0) && other.coins >= prop("coins", 0) { destroy(); }
}
