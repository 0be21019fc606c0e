// Like draw_text, with a shadow, so that it can be read over any scenery.
fn draw_label(text, x, y, color, options) {
    draw_text(text, x + 1, y + 1, shadow_color, options);
    draw_text(text, x, y, color, options);
}

// Draws a line of text across the middle of the screen.
fn draw_centered(text, y, color, scale) {
    draw_label(text, view_width / 2, y, color, #{ align: "center", scale: scale });
}

// Draws a box across the middle of the screen, to put text on.
fn draw_panel(y, width, height) {
    draw_rect((view_width - width) / 2, y, width, height, panel_color);
}

// Turns "Hold [jump]" into "Hold [X]", or into whatever the player's keyboard, pad or phone has.
fn name_controls(text) {
    for action in ["left", "right", "up", "down", "jump", "action", "menu"] {
        text.replace(`[${action}]`, `[${control_name(action)}]`);
    }
    text
}
