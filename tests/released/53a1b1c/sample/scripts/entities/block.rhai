// A moving wall, which carries, pushes and crushes. See ../lib/shuttle.rhai for its properties.

fn create() {
    this.w = 32;
    this.h = 16;
    this.body = "solid";
    this.ghost = true;    // it may slide into the terrain
    this.sprite = "block";
    this.plan_shuttle();
}

fn step() { this.run_shuttle(); }
