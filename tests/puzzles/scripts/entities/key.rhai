fn create() { this.ghost = true; }

fn touch_player(player) {
    player.keys += 1;
    destroy();
}
