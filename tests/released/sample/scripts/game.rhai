// Settings. All are optional, and every script can read them.

const title = "pixelstep";
const view_width = 320;
const view_height = 180;
const first_level = "meadow";
const background = "sky";    // a sprite, or a colour such as "#29366f"
