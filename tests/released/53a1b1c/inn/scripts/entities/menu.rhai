fn create() { this.volume = saved("options", #{ volume: 5 }).volume; }

fn step() {
    if pressed("menu") { set_paused(true); }
}

fn while_paused() {
    if pressed("up") {
        this.volume += 1;
        save("options", #{ volume: this.volume, mark: 'v', scale: 1.0 });
        set_volume("music", this.volume / 10.0);
    }
    if pressed("down") { erase_saves(); }
    if pressed("menu") { set_paused(false); }
}
