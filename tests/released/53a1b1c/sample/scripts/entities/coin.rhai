// It has no step(), so thousands of them cost almost nothing.

const pitches = [1.0, 1.125, 1.25, 1.5];    // a row of coins plays a scale

fn create() {
    this.w = 8;
    this.h = 8;
    this.y -= this.h / 2;    // so that it floats
    this.ghost = true;
    this.sprite = "coin";
}

fn touch_player(player) {
    play("coin", #{ pitch: pitches[player.coins % pitches.len()] });
    player.coins += 1;
    destroy();
}
