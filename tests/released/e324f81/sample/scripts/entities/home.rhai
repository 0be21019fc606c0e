// The end. Going in stops the clock and saves the best time, and then jump starts a new run.

const rest_ticks = 60;      // before jump is listened to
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
    this.sprite = "home_lit";
    this.time = clock_time();
    let best = saved("best", ());
    this.is_record = this.time != () && (best == () || this.time < best);
    if this.is_record { save("best", this.time); }
    music("", #{ fade: 20 });
    play("home");
}

fn state_reached() {
    if this.state_time >= rest_ticks && pressed("jump") && !alive(find("fade")) {
        forget_all();
        spawn("fade", 0, 0, #{ to: first_level });
    }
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
    if this.state != "reached" || is_paused() { return; }
    draw_centered("You made it home!", 12, bright_color, 2);
    draw_centered(`Coins found: ${this.coins} of ${this.total}`, 38, text_color, 1);
    if this.is_record {
        draw_centered(`${time_text(this.time)} is your best time!`, 51, bright_color, 1);
    } else if this.time != () {
        draw_centered(`Time ${time_text(this.time)}, best ${time_text(saved("best", this.time))}`, 51, text_color, 1);
    }
    if this.state_time >= rest_ticks { draw_centered(name_controls("Press [jump] to play again"), 64, dim_color, 1); }
}
