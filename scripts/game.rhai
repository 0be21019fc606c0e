const title = "pixelstep";
const first_level = "meadow";
