// The title, over the live first screen. The first key starts the clock, and already moves the player.
// Place it beside the player.

const leave_speed = 8;    // px a tick, off the screen 1..20
const near = 64;          // px from the player, to be shown

fn create() {
    // Moving it in the level makes a new title, which a player who has set off does not need.
    let player = find("player");
    if alive(player) && abs(player.x - this.x) > near { return destroy(); }

    this.visible = false;
    this.ghost = true;
    this.top = 16;
    music("homeward");
    enter("shown");
}

fn state_shown() {
    start_clock();
    for action in ["left", "right", "up", "down", "jump", "action", "menu"] {
        if held(action) { return enter("leaving"); }
    }
}

fn state_leaving() {
    this.top -= leave_speed;
    if this.top < -view_height / 2 { destroy(); }
}

fn draw_hud() {
    if is_paused() { return; }
    draw_sprite("logo", view_width / 2, this.top + 36);
    draw_centered("It is late, little fox", this.top + 42, text_color, 1);
    draw_centered(name_controls("[left][right] run   [jump] leap   [menu] pause"), this.top + 60, dim_color, 1);
    let best = saved("best", ());
    if best != () { draw_centered(`Best time ${time_text(best)}`, this.top + 74, bright_color, 1); }
}
