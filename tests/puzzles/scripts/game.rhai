const controls = #{ dash: ["shift"] };
const solve_goals = #{ ending: (), door_back: "ending" };
