// Shows more of where the player is going, and does not bob with each jump.
// It aims the view on every tick, so destroy it before you aim the view yourself.

const look_ahead = 32;     // px in front of the player
const look_up = 12;        // px above the player's feet
const pan_speed = 1;       // px a tick, on turning round
const settle_speed = 2;    // px a tick, to a new floor
const slack = 36;          // px up or down before it follows

fn create() {
    this.visible = false;
    this.lead = 0;
}

fn step() {
    let player = find("player");
    if !alive(player) { return; }
    if axis() != 0 { this.lead = approach(this.lead, player.facing * look_ahead, pan_speed); }

    let aim = player.y - look_up;
    let y = camera_y();
    if player.state == "ground" { y = approach(y, aim, settle_speed); }
    camera_at(player.x + this.lead, clamp(y, aim - slack, aim + slack));
}
