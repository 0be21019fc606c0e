// Platforms that go round a list of stops. The level gives `dx` and `dy` for there and back,
// or a `path` of [x, y] points, such as a polyline in Tiled. It may give `speed` and `rest`.

fn plan_shuttle() {
    let path = prop("path", [[0, 0], [prop("dx", 0), prop("dy", 0)]]);
    this.stops = [];
    for point in path {
        // The path is moved so that it starts where the platform is.
        this.stops.push([this.x + point[0] - path[0][0], this.y + point[1] - path[0][1]]);
    }
    this.speed = prop("speed", 0.75);
    this.rest = prop("rest", 30);    // ticks at each stop
    this.stop = 0;
    this.waited = 0;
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

    if !move_and_collide() || distance == 0 { this.waited += 1; }
    if this.waited > this.rest {
        this.waited = 0;
        this.stop = (this.stop + 1) % this.stops.len();
    }
}
