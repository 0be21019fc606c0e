// The coins left behind so far, in this level and those before it. Each pot holds one.
// With those found they make the total, so nothing needs changing when a level gains a coin.
fn coins_missed() { recall("missed", 0) + find_all("coin").len() + find_all("pot").len() }
