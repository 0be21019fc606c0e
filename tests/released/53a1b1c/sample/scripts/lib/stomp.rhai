const stomp_margin = 3;    // px below the top that still count

// Whether `other` has just come down on this entity.
fn is_stomped_by(other) {
    other.y > other.yprev && other.yprev <= this.bbox_top + stomp_margin
}
