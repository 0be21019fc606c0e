// A water wheel. It is only scenery.

const turn_speed = -0.4;    // degrees a tick, clockwise -2..2
const dip = 12;             // px below its place, into the stream

fn create() {
    this.ghost = true;
    this.depth = 1;            // behind the terrain
    this.sprite = "mill_wheel";
    this.color = "#b2bdd2";    // dimmed, so that it does not look like something to stand on
}

fn draw() { draw_self(#{ angle: tick() * turn_speed, dy: dip }); }
