fn create() {
    this.w = 10;
    this.h = 14;
    this.visits = #{};
    this.pet = ();
    save("runs", saved("runs", 0) + 1);
    persist();
    spawn("menu", 0, 0);
}

fn level_started() {
    this.visits[level_name()] = (this.visits.get(level_name()) ?? 0) + 1;
    spawn("menu", 0, 0);
}

fn step() {
    this.xvel = axis() * 1.5;
    this.yvel = if on_ground() && pressed("jump") { -3.0 } else { min(this.yvel + 0.2, 3) };
    move_and_collide();
}
