// Darkens the screen, starts the level named by `to`, and brightens it again.

const fade_ticks = 16;    // each way 1..60

fn create() {
    this.visible = false;
    this.depth = -20;    // over all else
    this.to = prop("to", level_name());
    this.darkness = 0.0;
    persist();
    enter("darken");
}

fn state_darken() {
    this.darkness = approach(this.darkness, 1.0, 1.0 / fade_ticks);
    if this.darkness == 1 { load_level(this.to); }
}

fn level_started() { enter("brighten"); }

fn state_brighten() {
    this.darkness = approach(this.darkness, 0.0, 1.0 / fade_ticks);
    if this.darkness == 0 { destroy(); }
}

fn draw_hud() { draw_rect(0, 0, view_width, view_height, rgba(23, 20, 43, this.darkness)); }
