// Throws the player up at `speed`.

const launch_speed = 5.6;    // unless the level gives one

fn create() {
    this.w = 12;
    this.h = 8;
    this.ghost = true;    // so that a crate cannot shove it along
    this.sprite = "spring";
    this.speed = prop("speed", launch_speed);
}

fn step() {
    if this.sprite_done { this.sprite = "spring"; }
}

fn touch_player(player) {
    if player.yvel < 0 { return; }
    player.send("launch", this.speed);
    this.sprite = "spring_bounce";
    play("spring");
}
