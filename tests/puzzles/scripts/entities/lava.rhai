fn create() {
    this.h = 8;
    this.ghost = true;
}

fn touch_player(player) { restart_level(); }
