// Draws a line across the middle of the screen, with a shadow.
fn draw_centered(text, y, color, scale) {
    let options = #{ align: "center", scale: scale };
    draw_text(text, view_width / 2, y + scale, shadow_color, options);
    draw_text(text, view_width / 2, y, color, options);
}

// Draws a box across the middle of the screen, to put text on.
fn draw_panel(y, width, height) {
    draw_rect((view_width - width) / 2, y, width, height, panel_color);
}
