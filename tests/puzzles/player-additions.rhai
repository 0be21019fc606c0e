
// ---- The tutorial's wall jump and dash, and a double jump. `this.moves` lists those that it has.

const wall_kick = 3.0;
const dash_speed = 5.0;
const dash_ticks = 10;

fn create_moves() {
    this.moves = prop("moves", []);
    this.keys = 0;
    this.can_dash = true;
    this.can_flap = true;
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
