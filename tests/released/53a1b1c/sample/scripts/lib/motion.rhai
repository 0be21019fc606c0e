// Ways of moving that several kinds share. Call them as this.fall_and_collide().

const skid = 0.8;    // speed kept each tick on the ground 0..1

fn fall_and_collide() {
    this.yvel = min(this.yvel + grav, terminal_velocity);
    move_and_collide()
}

// `bounciness` is the share of its speed that it keeps in a bounce.
fn fall_and_bounce(bounciness) {
    this.yvel = min(this.yvel + grav, terminal_velocity);
    round_vel();
    if !move_x(this.xstep, true) { this.xvel *= -bounciness; }
    if !move_y(this.ystep) { this.yvel *= -bounciness; }
    if on_ground() { this.xvel *= skid; }
}

// Throws this entity up, and away from the column `x`.
fn knock_away_from(x, speed) {
    this.xvel = if this.x < x { -speed } else { speed };
    this.yvel = -speed;
}
