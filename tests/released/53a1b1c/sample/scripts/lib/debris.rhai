// Destroys this entity in a shower of bouncing pieces that show `sprite`.
fn burst_into(sprite, count) {
    for i in 0..count {
        spawn("piece", this.x, this.y - this.h / 2, #{ sprite: sprite });
    }
    play("smash");
    destroy();
}
