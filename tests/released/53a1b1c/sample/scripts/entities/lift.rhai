// A moving one-way platform. See ../lib/shuttle.rhai for its properties.

fn create() {
    this.w = 32;
    this.h = 6;
    this.y += this.h;    // so that its top is level with a floor beside it
    this.body = "jumpthrough";
    this.ghost = true;
    this.sprite = "lift";
    this.plan_shuttle();
}

fn step() { this.run_shuttle(); }
