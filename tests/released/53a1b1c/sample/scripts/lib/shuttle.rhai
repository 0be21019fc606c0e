// Platforms that go round a list of stops. The level gives `dx` and `dy` for there and back,
// or a `path` of [x, y] points, such as a polyline in Tiled. It may give `speed` and `rest`.
// With `waits=true`, it waits at its first stop for the player to get on, and at its last to get off.

const usual_speed = 0.75;    // unless the level gives one
const usual_rest = 30;       // ticks at each stop, likewise

fn plan_shuttle() {
    let path = prop("path", [[0, 0], [prop("dx", 0), prop("dy", 0)]]);
    this.stops = [];
    for point in path {
        // The path is moved so that it starts where the platform is.
        this.stops.push([this.x + point[0] - path[0][0], this.y + point[1] - path[0][1]]);
    }
    this.speed = prop("speed", usual_speed);
    this.rest = prop("rest", usual_rest);
    this.waits = prop("waits", false);
    this.stop = 0;
    this.rested = 0;
}

// Riders come along by themselves: a solid's or a jumpthrough's moves carry them.
fn run_shuttle() {
    let to = this.stops[this.stop];
    let dx = round(to[0]) - this.x;
    let dy = round(to[1]) - this.y;
    let distance = hypot(dx, dy);
    let share = if distance > this.speed { this.speed / distance } else { 1 };
    this.xvel = dx * share;
    this.yvel = dy * share;

    if !move_and_collide() || distance == 0 { this.rested += 1; }
    if this.waits && distance == 0 && this.is_waiting_for_player() { this.rested = 0; }
    if this.rested > this.rest {
        this.rested = 0;
        this.stop = (this.stop + 1) % this.stops.len();
    }
}

fn is_waiting_for_player() {
    if this.stop == 0 { return !alive(touching("player", 0, -1)); }
    // A player who is in the air above it has not got off yet.
    let player = find("player");
    let is_above = alive(player) && abs(player.x - this.x) < this.w && player.y <= this.y;
    is_above && this.stop == this.stops.len() - 1
}
