// Settings. All are optional, and every script can read them.

const title = "Homeward";
const view_width = 320;
const view_height = 180;
const first_level = "meadow";
const background = "sky";              // a sprite, or a colour such as "#29366f"
const sprite_pivots = true;            // an Aseprite slice's pivot is the foot
const solve_goals = #{ ending: () };   // `pixelstep solve` skips this level

// Actions besides the usual ones.
const controls = #{
    menu: ["enter", "pad_start"],
};

// Not settings, but colours that the screens share.
const text_color = "#fff4dc";
const bright_color = "#ffd75e";
const dim_color = "#b2bdd2";
const shadow_color = "#17142b";
const panel_color = "#17142bd0";
