// Times a run, from the title to home. tick() stands still in a pause, and so the clock does too.

fn start_clock() { remember("started", tick()); }

// In ticks, or () if the run did not begin at the title.
fn clock_time() {
    let started = recall("started", ());
    if started == () { () } else { tick() - started }
}

// Such as "1:07.5".
fn time_text(ticks) {
    let seconds = ticks / 60;
    `${seconds / 60}:${seconds % 60 / 10}${seconds % 10}.${ticks % 60 / 6}`
}
