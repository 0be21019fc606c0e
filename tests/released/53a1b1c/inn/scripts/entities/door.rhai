fn touch_player(player) {
    remember("doors", recall("doors", 0) + random_int(1, 6));
    save("best", min(saved("best", 9999), tick()));
    load_level(prop("to", "yard"));
}
