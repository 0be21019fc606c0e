// How the game feels. Save this file while you play, or press F3 for sliders.
// Speeds are pixels per tick, and there are 60 ticks in a second.

const jump_speed = 4.0;           // speed at take-off
const walk_speed = 2.23;          // top running speed
const grav = 0.17;                // speed gained each tick
const terminal_velocity = 3.0;    // fastest fall

// What makes it forgiving. Each can be turned off.

const coyote_ticks = 6;           // jump after a ledge; 0 is off
const jump_buffer_ticks = 5;      // jump before landing; 0 is off
const jump_cut = 0.5;             // kept on release; 1 is off 0..1
const corner_nudge = 4;           // px round a ceiling; 0 is off
const ground_accel_ticks = 6;     // to reach top speed; 0 is off
const air_accel_ticks = 9;        // likewise in the air; 0 is off

// What changes the shape of the arc. Both start off. A fall is never faster than terminal_velocity.

const fall_grav = 1.0;            // times grav, falling; 1 is off 1..3
const hang_speed = 0.0;           // hang when slower; 0 is off 0..2
const hang_grav = 0.5;            // times grav, hanging 0.1..1
