// A bouncing bit of something that broke.

const bounciness = 0.6;    // speed kept in a bounce 0..1
const spread = 1.5;        // fastest sideways speed
const toss = 2.0;          // usual upward speed
const life_ticks = 70;     // usual life
const variety = 0.3;       // share by which they differ 0..1

fn create() {
    this.w = 2;
    this.h = 2;
    this.sprite = prop("sprite", "shard");
    this.facing = choose([-1, 1]);
    this.xvel = random(-spread, spread);
    this.yvel = -this.roughly(toss);
    enter("loose");
}

fn state_loose() {
    wait(this.roughly(life_ticks));
    destroy();
}

fn step() { this.fall_and_bounce(bounciness); }

fn crushed(by) { destroy(); }

fn roughly(value) { value * random(1 - variety, 1 + variety) }
