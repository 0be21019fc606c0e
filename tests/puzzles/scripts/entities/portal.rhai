// An exit with a fade: the player goes, and the level only changes a second later.

fn create() { this.ghost = true; }

fn touch_player(player) {
    player.destroy();
    enter("fade");
}

fn state_fade() {
    if this.state_time == 60 { load_level("ending"); }
}
