// Thrown by the player. Its blast sends "blast" to everything near that it can see.

const fuse_ticks = 70;     // until it goes off
const radius = 28;         // of the blast, in px
const bounciness = 0.4;    // speed kept in a bounce 0..1
const shake = 4;           // px that it shakes the view
const shake_ticks = 16;    // for the shake to die away

fn create() {
    this.w = 6;
    this.h = 6;
    this.sprite = "bomb";
    enter("lit");
}

fn state_lit() {
    this.fall_and_bounce(bounciness);
    if this.state_time >= fuse_ticks { enter("blast"); }
}

fn crushed(by) { enter("blast"); }

fn enter_blast() {
    // The box grows round its middle, to the size of the blast.
    let middle = this.y - this.h / 2;
    this.ghost = true;
    this.w = 2 * radius;
    this.h = 2 * radius;
    this.y = middle + radius;
    this.depth = -2;    // in front of the player
    this.sprite = "blast";
    play("blast");
    camera_shake(shake, shake_ticks);
    for other in entities_in(this.bbox_left, this.bbox_top, this.bbox_right, this.bbox_bottom) {
        if line_clear(this.x, middle, other.x, other.y - other.h / 2) { other.send("blast", this.x); }
    }
}

fn state_blast() {
    if this.sprite_done { destroy(); }
}
