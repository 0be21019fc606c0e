// Leads to the level named by `to`, and the coins come along.

fn create() {
    this.w = 8;
    this.h = 24;
    this.ghost = true;    // so that a crate cannot shove it along
    this.sprite = "exit";
    this.to = prop("to", level_name());
}

fn touch_player(player) {
    if !player.send("leave") { return; }
    remember("coins", player.coins);
    remember("missed", coins_missed());
    spawn("fade", 0, 0, #{ to: this.to });
    play("exit");
}
