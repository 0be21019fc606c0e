// The player. The numbers that shape running and jumping are in ../tuning.rhai.

const full_health = 3;      // hearts 1..10
const push_speed = 1;       // when pushing a crate
const throw_speed = 2.0;    // of a bomb
const knock_back = 2.0;     // speed after a hit or a blast
const stun_ticks = 20;      // out of control after a hit
const mercy_ticks = 90;     // unhurtable after a hit
const blink_ticks = 4;      // of each blink meanwhile 1..10
const death_ticks = 45;     // until it comes back
const hit_stop = 6;         // ticks that a hit stops time
const hit_shake = 3;        // px that a hit shakes the view
const squash = 0.3;         // on jumps and landings 0..0.6
const squash_ticks = 10;    // to get back in shape 1..30

fn create() {
    this.w = 10;
    this.h = 14;
    this.depth = -1;
    this.sprite = "player_idle";
    this.hearts = full_health;    // for the HUD
    this.health = full_health;
    this.coins = recall("coins", 0);
    this.respawn = [this.x, this.y];
    this.mercy = 0;
    this.jump_wish = 0;        // ticks for which a press of jump still counts
    this.coyote = 0;           // ticks in the air for which a jump still works
    this.cuttable = false;     // letting go of jump would shorten this rise
    this.floor_vel = [0, 0];   // of the platform that it last stood on
    this.lift_speed = 0.0;     // kept from the platform that it jumped off
    this.stretch = 0.0;        // above 0 it is drawn tall and thin, and below 0 squat
    enter("ground");

    // These come with the player, so that no level has to place them.
    spawn("camera", 0, 0);
    spawn("hud", 0, 0);
    spawn("menu", 0, 0);
}

// ---- States. One of these runs on each tick, and then step().

fn enter_ground() {
    // A fraction left over from the fall would change the next jump's height.
    this.yvel = 0;
    this.yvel_fract = 0;
    this.xvel -= this.lift_speed;
    this.lift_speed = 0.0;
    this.coyote = coyote_ticks;
}

fn state_ground() {
    let platform = ground();
    if alive(platform) {
        this.floor_vel = [platform.xvel, platform.yvel];
    } else if on_ground() {
        this.floor_vel = [0, 0];
    }
    this.control(ground_accel_ticks);
    this.sprite = if axis() == 0 { "player_idle" } else { "player_run" };
    if this.jump_wish > 0 {
        this.jump_wish = 0;
        if held("down") && drop_through() { this.coyote = 0; } else { this.jump(); }
    }
    this.travel();
    if this.state == "ground" && !this.has_footing() { enter("air"); }
}

fn state_air() {
    this.control(air_accel_ticks);
    this.sprite = if this.yvel < 0 { "player_jump" } else { "player_fall" };
    if this.cuttable && this.yvel < 0 && !held("jump") {
        this.yvel *= jump_cut;
        this.cuttable = false;
    }
    this.yvel = min(this.yvel + this.gravity(), terminal_velocity);
    if this.jump_wish > 0 && this.state_time < this.coyote { this.jump(); }
    let fall_speed = this.yvel;
    this.travel();
    if this.yvel >= 0 && this.has_footing() {
        if fall_speed > 0 { this.stretch = -squash * fall_speed / terminal_velocity; }
        enter("ground");
    }
}

fn enter_hurt() {
    this.sprite = "player_hurt";
    this.coyote = 0;
    this.jump_wish = 0;
    this.cuttable = false;
    this.lift_speed = 0.0;
}

fn state_hurt() {
    this.fall_and_collide();
    if this.state_time >= stun_ticks { enter("air"); }
}

fn enter_dead() {
    this.sprite = "player_dead";
    this.ghost = true;
    this.health = 0;
    this.xvel = 0;
    this.yvel = 0;
    this.lift_speed = 0.0;
    this.flinch();
}

fn state_dead() {
    this.visible = !this.sprite_done;
    if this.state_time >= death_ticks { enter("ground"); }
}

fn exit_dead() {
    this.x = this.respawn[0];
    this.y = this.respawn[1];
    this.health = full_health;
    this.mercy = mercy_ticks;
    this.jump_wish = 0;
    this.visible = true;
    this.ghost = false;
}

// Gone through a door.
fn enter_away() {
    this.visible = false;
    this.ghost = true;
}

fn step() {
    this.mercy = max(this.mercy - 1, 0);
    this.stretch = approach(this.stretch, 0.0, squash / squash_ticks);
}

// ---- What the states share.

// Reads the keys. Top speed comes after `accel_ticks`.
fn control(accel_ticks) {
    let target = axis() * walk_speed + this.lift_speed;
    this.xvel = if accel_ticks > 0 { approach(this.xvel, target, to_float(walk_speed) / accel_ticks) } else { target };
    if axis() != 0 { this.facing = axis(); }
    this.jump_wish = if pressed("jump") { jump_buffer_ticks + 1 } else { max(this.jump_wish - 1, 0) };
    if pressed("action") && !alive(find("bomb")) { this.throw_bomb(); }
}

fn jump() {
    this.on_launch(jump_speed - min(this.floor_vel[1], 0));
    this.lift_speed = this.floor_vel[0];
    this.xvel += this.lift_speed;
    this.cuttable = true;
    play("jump");
}

// It is plain `grav` until `fall_grav` or `hang_speed` is turned on.
fn gravity() {
    let hanging = held("jump") && abs(this.yvel) < hang_speed;
    if hanging { grav * hang_grav } else if this.yvel > 0 { grav * fall_grav } else { grav }
}

// It cannot stand on a steep face or jump from one, unless a wall stops it from sliding off.
fn has_footing() { on_ground() && (steep_side() == 0 || wall_on_side(steep_side())) }

// Turns the velocity into whole pixels, and moves one axis at a time.
fn travel() {
    round_vel();
    if !move_x(this.xstep, true) { this.hit_side(sign(this.xstep)); }
    let goal = this.y + this.ystep;
    let arrived = if this.ystep < 0 { this.rise_to(goal) } else { this.fall_to(goal) };
    if !arrived {
        this.yvel = 0;
        this.yvel_fract = 0;
    }
}

fn hit_side(dir) {
    let leaning = this.state == "ground" && axis() == dir && alive(this.blocker);
    let pushed = leaning && this.blocker.send("push", dir) == true;
    if pushed { move_x(dir, true); }
    this.xvel = if pushed { dir * push_speed } else { 0 };
    this.xvel_fract = 0;
    this.lift_speed = 0.0;
}

// A head that only clips a ceiling's corner is moved round it.
fn rise_to(goal) {
    if move_y(goal - this.y) { return true; }
    for distance in 1..=to_int(corner_nudge) {
        for dx in [distance, -distance] {
            if dx * this.xvel >= 0 && !wall_at(dx, -1) { return move_x(dx) && move_y(goal - this.y); }
        }
    }
    false
}

// It slides down steep faces.
fn fall_to(goal) {
    while !move_y(goal - this.y) {
        let side = steep_side();
        if side == 0 || !move_x(side) { return false; }
    }
    true
}

fn throw_bomb() {
    let bomb = spawn("bomb", this.x, this.y - this.h / 2);
    bomb.xvel = this.facing * throw_speed + this.xvel / 2;
    bomb.yvel = -throw_speed;
    play("throw");
}

// ---- What others do to the player: player.send("hurt", this.x).

fn on_launch(speed) {
    if this.is_gone() { return; }
    this.yvel = -speed;
    this.yvel_fract = 0;
    this.jump_wish = 0;
    this.coyote = 0;
    this.cuttable = false;
    this.stretch = squash;
    enter("air");
}

fn on_hurt(x) {
    if this.mercy > 0 || this.is_gone() { return; }
    this.health -= 1;
    if this.health == 0 { return enter("dead"); }
    this.mercy = mercy_ticks;
    this.on_blast(x);
    this.flinch();
}

fn on_blast(x) {
    if this.is_gone() { return; }
    this.knock_away_from(x, knock_back);
    enter("hurt");
}

// The result tells a door whether it went in.
fn on_leave() {
    if this.is_gone() { return false; }
    enter("away");
    true
}

fn crushed(by) { this.die(); }
fn fell() { this.die(); }

fn die() {
    if !this.is_gone() { enter("dead"); }
}

fn is_gone() { this.state in ["dead", "away"] }

// ---- How it looks.

fn flinch() {
    freeze(hit_stop);
    camera_shake(hit_shake, stun_ticks);
    play("hurt");
}

fn draw() {
    let look = #{ scale_x: 1 - this.stretch, scale_y: 1 + this.stretch };
    if this.state == "hurt" && this.state_time < blink_ticks {
        look.flash = text_color;
    } else if this.mercy / blink_ticks % 2 == 1 {
        look.alpha = 0.3;
    }
    draw_self(look);
}
