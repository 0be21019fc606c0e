// The player. The numbers that shape running and jumping are in ../tuning.rhai.

const full_health = 3;
const push_speed = 1;       // pixels a tick, when pushing a crate
const knock_back = 2.0;     // speed after a hit or a blast
const stun_ticks = 20;      // out of control after a hit
const mercy_ticks = 90;     // unhurtable after a hit
const blink_ticks = 4;
const death_ticks = 45;
const throw_speed = 2.0;

fn create() {
    this.w = 10;
    this.h = 14;
    this.depth = -1;
    this.health = full_health;
    this.coins = recall("coins", 0);
    this.respawn = [this.x, this.y];
    this.mercy = 0;
    this.jump_wish = 0;        // ticks for which a press of jump still counts
    this.coyote = 0;           // ticks in the air for which a jump still works
    this.cuttable = false;     // letting go of jump would shorten this rise
    this.floor_vel = [0, 0];   // of the platform that it last stood on
    this.lift_speed = 0.0;     // kept from the platform that it jumped off
    enter("ground");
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
    if alive(platform) { this.floor_vel = [platform.xvel, platform.yvel]; } else if on_ground() { this.floor_vel = [0, 0]; }
    this.control(ground_accel_ticks);
    this.sprite = if axis() == 0 { "player_idle" } else { "player_run" };
    if this.jump_wish > 0 {
        this.jump_wish = 0;
        if held("down") && drop_through() { this.coyote = 0; } else { this.jump(); }
    }
    this.travel();
    if this.state == "ground" && !on_ground() { enter("air"); }
}

fn state_air() {
    this.control(air_accel_ticks);
    this.sprite = if this.yvel < 0 { "player_jump" } else { "player_fall" };
    if this.cuttable && this.yvel < 0 && !held("jump") {
        this.yvel *= jump_cut;
        this.cuttable = false;
    }
    this.yvel = min(this.yvel + grav, terminal_velocity);
    if this.jump_wish > 0 && this.state_time < this.coyote { this.jump(); }
    this.travel();
    if this.yvel >= 0 && on_ground() { enter("ground"); }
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
    play("hurt");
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

fn step() {
    this.mercy = max(this.mercy - 1, 0);
    this.color = if this.mercy / blink_ticks % 2 == 0 { "#ffffff" } else { "#ffffff50" };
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

// Turns the velocity into whole pixels, and moves one axis at a time.
fn travel() {
    round_vel();
    if !move_x(this.xstep, true) { this.hit_side(sign(this.xstep)); }

    let goal = this.y + this.ystep;
    if move_y(this.ystep) { return; }
    if this.ystep < 0 && this.slip_round_corner() && move_y(goal - this.y) { return; }
    this.yvel = 0;
    this.yvel_fract = 0;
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
fn slip_round_corner() {
    for distance in 1..=to_int(corner_nudge) {
        for dx in [distance, -distance] {
            if dx * this.xvel >= 0 && !wall_at(dx, -1) { return move_x(dx); }
        }
    }
    false
}

fn throw_bomb() {
    let bomb = spawn("bomb", this.x, this.y - this.h / 2);
    bomb.xvel = this.facing * throw_speed + this.xvel / 2;
    bomb.yvel = -throw_speed;
    play("throw");
}

// ---- What others do to the player: player.send("hurt", this.x).

fn on_launch(speed) {
    if this.state == "dead" { return; }
    this.yvel = -speed;
    this.yvel_fract = 0;
    this.jump_wish = 0;
    this.coyote = 0;
    this.cuttable = false;
    enter("air");
}

fn on_hurt(x) {
    if this.mercy > 0 || this.state == "dead" { return; }
    this.health -= 1;
    if this.health == 0 { return enter("dead"); }
    this.mercy = mercy_ticks;
    this.on_blast(x);
    play("hurt");
}

fn on_blast(x) {
    if this.state == "dead" { return; }
    this.knock_away_from(x, knock_back);
    enter("hurt");
}

fn crushed(by) { this.die(); }
fn fell() { this.die(); }

fn die() {
    if this.state != "dead" { enter("dead"); }
}

fn draw_hud() {
    for i in 0..full_health {
        draw_sprite(if i < this.health { "heart" } else { "heart_empty" }, 8 + i * 9, 11, 0);
    }
    draw_sprite("coin", 44, 12, 0);
    draw_text(this.coins, 51, 4, "#fff4dc");
}
