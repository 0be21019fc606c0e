// It has no step(), so thousands of them cost almost nothing.

fn create() {
    this.w = 8;
    this.h = 8;
    this.y -= this.h / 2;    // so that it floats
    this.ghost = true;
    this.sprite = "coin";
}

fn touch_player(player) {
    player.coins += 1;
    play("coin");
    destroy();
}
