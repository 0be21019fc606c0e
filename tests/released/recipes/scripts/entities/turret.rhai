// Fires a homing missile at a player that it can see.

const sight = 160;
const reload_ticks = 180;

fn create() {
    this.w = 12;
    this.h = 12;
    this.color = "#94b0c2";
    enter("watch");
}

fn state_watch() {
    let player = find("player");
    if !alive(player) || player.state == "dead" { return; }
    let eye = this.y - this.h / 2;
    let dx = player.x - this.x;
    let dy = player.y - player.h / 2 - eye;
    if hypot(dx, dy) <= sight && line_clear(this.x, eye, player.x, eye + dy) {
        spawn("missile", this.x, eye, #{ angle: to_degrees(atan(dy, dx)) });
        enter("reload");
    }
}

fn state_reload() {
    if this.state_time >= reload_ticks { enter("watch"); }
}
