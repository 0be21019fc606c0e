// Hearts, coins and the clock, along the top of the screen.

fn create() { this.visible = false; }

fn draw_hud() {
    let player = find("player");
    if !alive(player) || player.state == "away" || alive(find("title")) { return; }

    let x = 8;
    for heart in 0..player.hearts {
        draw_sprite(if heart < player.health { "heart" } else { "heart_empty" }, x, 11);
        x += 9;
    }
    draw_sprite("coin", x + 9, 12);
    draw_label(player.coins, x + 16, 4, text_color, #{});

    let time = clock_time();
    if time != () { draw_label(time_text(time), view_width - 4, 4, text_color, #{ align: "right" }); }
}
