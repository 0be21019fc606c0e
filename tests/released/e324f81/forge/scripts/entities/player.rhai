fn create() {
    this.w = 10;
    this.bag = #{ sparks: [], purse: recall("purse", 0), best: saved("best", 0) };
    this.label = text_width("012", #{ font: "score" });
}

fn step() {
    if pressed("jump") && on_ground() { this.yvel = -3.5; }
    if released("jump") && this.yvel < 0 { this.yvel *= 0.5; }
    this.xvel = axis() * 1.25;
    this.yvel = min(this.yvel + 0.2, 4);
    move_and_collide();
}

fn lighter(a, b) { a.heat - b.heat }

fn on_spark(heat) {
    this.bag.sparks.push(#{ heat: heat, at: tick() });
    this.bag.sparks.sort(lighter);
    this.bag.purse += switch this.bag.sparks.len() { 1 => 10, 2..4 => 20, _ => 0 };
    try { this.bag.sparks[7].heat += 1; } catch (e) { this.caught = "message" in e; }
    save("best", max(this.bag.best, this.bag.purse));
}

fn draw_hud() { draw_text(`${control_name("jump")} jumps`, 4, 4, "#ffffff"); }
