// One tile of a conveyor belt. A negative `speed` runs to the left.

const usual_speed = 1.0;                 // unless the level gives one
const sprite_pixels_a_tick = 1.0 / 3;    // how fast the picture's surface runs by itself

fn create() {
    this.body = "solid";
    this.sprite = "belt";
    this.xvel = prop("speed", usual_speed);
    this.facing = this.xvel;
    this.sprite_speed = abs(this.xvel) / sprite_pixels_a_tick;
}

// It has a velocity, but spends it on its riders and stays where it is.
fn step() {
    round_vel();
    for rider in riders() { rider.move_x(this.xstep, true); }
}
