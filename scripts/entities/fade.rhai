// Darkens the screen, starts the level named by `to`, and brightens it again.

const fade_ticks = 16;    // each way 1..60

fn create() {
    this.visible = false;
    this.depth = -20;    // over all else
    this.to = prop("to", level_name());
    this.darkness = 0.0;
    persist();
    enter("fading");
}

fn state_fading() {
    this.fade_to(1.0);
    load_level(this.to);
    wait(1);
    this.fade_to(0.0);
    destroy();
}

fn fade_to(goal) {
    loop {
        this.darkness = approach(this.darkness, goal, 1.0 / fade_ticks);
        if this.darkness == goal { return; }
        wait(1);
    }
}

fn draw_hud() { draw_rect(0, 0, view_width, view_height, rgba(23, 20, 43, this.darkness)); }
