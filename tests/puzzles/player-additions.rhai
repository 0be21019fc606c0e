
// ---- The tutorial's wall jump and dash, a double jump, a dash in eight directions and a charged leap.
// `this.moves` lists those that it has.

const wall_kick = 3.0;
const dash_speed = 5.0;
const dash_ticks = 10;
const charge_ticks = 100;
const leap_speed = 6.5;

fn create_moves() {
    this.moves = prop("moves", []);
    this.keys = 0;
    this.can_dash = true;
    this.can_flap = true;
    this.charge = 0;
}

fn try_wall_jump() {
    if "wall_jump" !in this.moves { return; }
    for dir in [-1, 1] {
        if this.jump_wish > 0 && wall_on_side(dir) {
            this.jump();
            this.xvel = -dir * wall_kick;
            this.facing = -dir;
        }
    }
}

fn try_moves() {
    if this.state == "ground" {
        this.can_dash = true;
        this.can_flap = true;
    }
    if pressed("dash") && this.can_dash && this.state in ["ground", "air"] && "dash" in this.moves { enter("dash"); }
    if pressed("dash") && this.can_dash && this.state in ["ground", "air"] && "aim" in this.moves { enter("aimed"); }
    if "charge" in this.moves {
        if released("dash") && this.charge >= charge_ticks && this.state == "ground" { this.on_launch(leap_speed); }
        this.charge = if held("dash") { this.charge + 1 } else { 0 };
    }
    if this.jump_wish > 0 && this.can_flap && this.state == "air" && "double_jump" in this.moves {
        this.can_flap = false;
        this.jump();
    }
}

fn enter_dash() {
    this.can_dash = false;
    this.coyote = 0;
    this.yvel = 0;
}

fn state_dash() {
    this.xvel = this.facing * dash_speed;
    this.travel();
    if this.state_time + 1 >= dash_ticks { enter("air"); }
}

fn enter_aimed() {
    this.can_dash = false;
    this.coyote = 0;
    this.xvel = axis() * dash_speed;
    this.yvel = if held("up") { -dash_speed } else if held("down") { dash_speed } else { 0.0 };
}

fn state_aimed() {
    this.travel();
    if this.state_time + 1 >= dash_ticks {
        this.xvel = axis() * walk_speed;
        this.yvel = 0.0;
        enter("air");
    }
}
