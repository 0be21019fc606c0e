// Teaches a move, and shows no sign of having done so.

fn create() { this.ghost = true; }

fn touch_player(player) {
    let skill = prop("move", "dash");
    if skill !in player.moves { player.moves.push(skill); }
}
