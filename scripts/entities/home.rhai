// The end. Going in stops the clock and saves the best time. A short scene follows, and then jump starts a new run.

const pause_ticks = 20;     // between the parts of the scene
const pan_speed = 2;        // px a tick, to the house
const smoke_ticks = 150;    // life of a puff 30..300
const puffs = 4;            // of smoke at a time

fn create() {
    this.w = 8;    // only the door, in the middle of the picture
    this.h = 20;
    this.ghost = true;
    this.sprite = "home";
    this.coins = 0;
    this.total = 0;
    this.time = ();
    this.is_record = false;
    this.lines = [];    // of text, so far
    this.typed = ();    // letters of the last one, while it is being typed
    enter("waiting");
}

fn state_waiting() {
    let player = touching("player");
    if !alive(player) || !player.send("leave") { return; }
    this.coins = player.coins;
    this.total = player.coins + coins_missed();
    enter("reached");
}

fn enter_reached() {
    this.time = clock_time();
    let best = saved("best", ());
    this.is_record = this.time != () && (best == () || this.time < best);
    if this.is_record { save("best", this.time); }
}

fn state_reached() {
    music("", #{ fade: pause_ticks });
    this.pan_to_house();
    this.sprite = "home_lit";
    play("home");
    this.say("You made it home!", bright_color, 2);
    this.say(`Coins found: ${this.coins} of ${this.total}`, text_color, 1);
    if this.is_record {
        this.say(`${time_text(this.time)} is your best time!`, bright_color, 1);
    } else if this.time != () {
        this.say(`Time ${time_text(this.time)}, best ${time_text(saved("best", this.time))}`, text_color, 1);
    }
    this.say("Press [jump] to play again", dim_color, 1);
    while !pressed("jump") { wait(1); }
    forget_all();
    spawn("fade", 0, 0, #{ to: first_level });
    enter("left");
}

fn state_left() {}

fn pan_to_house() {
    for camera in find_all("camera") { camera.destroy(); }
    let x = camera_x();
    while x != this.x {
        x = approach(x, this.x, pan_speed);
        camera_at(x, camera_y());
        wait(1);
    }
}

// Types out one more line, a letter a tick.
fn say(text, color, scale) {
    wait(pause_ticks);
    this.lines.push(#{ text: text, color: color, scale: scale });
    for letters in 1..=text.len() {
        this.typed = letters;
        wait(1);
    }
    this.typed = ();
}

fn draw() {
    for puff in 0..puffs {
        let age = (tick() / to_float(smoke_ticks) + puff / to_float(puffs)) % 1.0;
        let color = rgba(178, 189, 210, 0.6 * (1 - age));
        draw_circle(this.x + 20 + 16 * age * age, this.y - 60 - 24 * age, 2 + 3 * age, color);
    }
    draw_self();
}

fn draw_hud() {
    if is_paused() { return; }
    let y = 12;
    for (line, index) in this.lines {
        let options = #{ align: "center", scale: line.scale };
        if this.typed != () && index == this.lines.len() - 1 { options.reveal = this.typed; }
        draw_label(name_controls(line.text), view_width / 2, y, line.color, options);
        y += 13 * line.scale;
    }
}
