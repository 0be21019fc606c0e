const stomp_margin = 3;    // pixels below the top that still count as from above

// Whether `other` has just come down on this entity.
fn is_stomped_by(other) {
    other.y > other.yprev && other.yprev <= this.bbox_top + stomp_margin
}
