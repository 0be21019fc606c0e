// The pause menu. It saves the volumes.

const items = ["Play on", "Music", "Sound", "Restart level"];
const buses = #{ Music: "music", Sound: "sound" };    // the items that are volumes
const notches = 10;                                   // from silent to full 1..10
const usual_notch = 7;                                // until the player sets one
const follow_ticks = 20;                              // between looks at the saved volumes 1..60

fn create() {
    this.visible = false;
    this.depth = -10;    // over the HUD and the signs
    this.chosen = 0;
    follow_volumes();
    enter("closed");
}

fn state_closed() {
    if this.state_time % follow_ticks == 0 { follow_volumes(); }
    if pressed("menu") && !alive(find("fade")) { enter("open"); }
}

fn enter_open() {
    this.chosen = 0;
    set_paused(true);
}

// This runs only if something else has ended the pause.
fn state_open() { set_paused(true); }

fn exit_open() { set_paused(false); }

fn while_paused() {
    follow_volumes();
    if this.state != "open" { return; }    // something else has paused the game
    if pressed("menu") { return enter("closed"); }
    if pressed("up") { this.move_choice(-1); }
    if pressed("down") { this.move_choice(1); }

    let item = items[this.chosen];
    if item in buses {
        if pressed("left") { turn_volume(buses[item], -1); }
        if pressed("right") { turn_volume(buses[item], 1); }
    } else if pressed("jump") {
        if item == "Restart level" { restart_level(); }
        enter("closed");
    }
}

fn move_choice(by) {
    this.chosen = (this.chosen + by + items.len()) % items.len();
    play("blip");
}

fn notch_of(bus) { clamp(saved(bus, usual_notch), 0, notches) }

fn turn_volume(bus, by) {
    save(bus, clamp(notch_of(bus) + by, 0, notches));
    follow_volumes();
    play("blip");
}

// Called again and again, since the game in another tab can change the saves too.
fn follow_volumes() {
    for bus in buses.values() { set_volume(bus, notch_of(bus) / to_float(notches)); }
}

fn draw_hud() {
    if this.state != "open" { return; }
    draw_rect(0, 0, view_width, view_height, "#17142b80");
    draw_panel(38, 144, 44 + items.len() * 14);
    draw_centered("Paused", 45, text_color, 2);

    let left = view_width / 2 - 50;
    for (item, row) in items {
        let y = 74 + row * 14;
        let color = if row == this.chosen { bright_color } else { dim_color };
        if row == this.chosen { draw_text(">", left - 10, y, color); }
        draw_text(item, left, y, color);
        if item in buses { draw_volume(buses[item], left + 44, y, color); }
    }
}

fn draw_volume(bus, x, y, color) {
    for notch in 0..notches {
        draw_rect(x + notch * 6, y, 4, 7, if notch < notch_of(bus) { color } else { "#474e6d" });
    }
}
