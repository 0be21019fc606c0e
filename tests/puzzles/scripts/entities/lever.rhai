// Up pulls it, and it stays pulled. It opens the doors once every lever is.

fn create() {
    this.ghost = true;
    this.is_pulled = false;
}

fn touch_player(player) {
    if pressed("up") { this.is_pulled = true; }
}

fn step() {
    for lever in find_all("lever") {
        if !lever.is_pulled { return; }
    }
    for door in find_all("door") { door.send("open", 1); }
}
