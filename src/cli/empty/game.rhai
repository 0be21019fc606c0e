// Settings. All are optional, and every script can read them.

const title = "My game";
const first_level = "room";
