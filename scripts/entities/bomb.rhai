// Thrown by the player. Its blast sends "blast" to everything near that it can see.

const fuse_ticks = 70;
const radius = 28;
const bounciness = 0.4;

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
    let x = this.x;
    let y = this.y - this.h / 2;
    for other in entities_in(x - radius, y - radius, x + radius, y + radius) {
        if line_clear(x, y, other.x, other.y - other.h / 2) { other.send("blast", x); }
    }
    this.ghost = true;
    this.y = y + radius;    // a sprite stands on the foot, and this one is round
    this.depth = -2;
    this.sprite = "blast";
    play("blast");
}

fn state_blast() {
    if this.sprite_done { destroy(); }
}
