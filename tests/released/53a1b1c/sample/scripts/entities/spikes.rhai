// Its box is smaller than its picture, so that a near miss is a miss.

fn create() {
    this.w = 12;
    this.h = 5;
    this.ghost = true;    // so that a crate cannot shove it along
    this.sprite = "spikes";
}

fn touch_player(player) { player.send("hurt", this.x); }
