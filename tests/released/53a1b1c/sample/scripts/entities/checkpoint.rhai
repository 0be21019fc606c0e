// The player comes back to life at the last one touched.

fn create() {
    this.h = 64;    // taller than its picture, so that a jump does not miss it
    this.ghost = true;
    enter("down");
}

fn enter_down() { this.sprite = "flag_down"; }
fn enter_up() { this.sprite = "flag_up"; }

fn touch_player(player) {
    if this.state == "up" { return; }
    for other in find_all("checkpoint") { other.enter("down"); }
    enter("up");
    player.respawn = [this.x, this.y];
    play("checkpoint");
}
