// A bouncing bit of something that broke.

const bounciness = 0.6;

fn create() {
    this.w = 2;
    this.h = 2;
    this.sprite = prop("sprite", "shard");
    this.facing = choose([-1, 1]);
    this.xvel = random(-1.5, 1.5);
    this.yvel = random(-3, -1);
    this.life = random(50, 90);    // ticks
}

fn step() {
    this.fall_and_bounce(bounciness);
    this.life -= 1;
    if this.life < 0 { destroy(); }
}

fn crushed(by) { destroy(); }
