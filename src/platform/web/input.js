// Keys and gamepads, and the list of events that the player takes each frame.

/** What `export` wrote. @type {{ view: [number, number], bound: string[], touchButtons: string[], apartButtons: string[] }} */
export const controls = JSON.parse(document.getElementById("controls")?.textContent ?? "");

/** How far a stick must lean, from 0 to 1, to count as a direction. */
const DEAD_ZONE = 0.4;
/** In the order of the browser's standard layout. */
const PAD_BUTTONS = [
  ...["south", "east", "west", "north", "left_bumper", "right_bumper", "left_trigger", "right_trigger"],
  ...["select", "start", "left_stick", "right_stick", "up", "down", "left", "right"],
];

/** Each is `down BUTTON`, `up BUTTON`, `types KEY SYMBOL`, or `saves` if those may have changed. @type {string[]} */
export const events = [];
/** @type {Record<"keys" | "pads" | "touches", Set<string>>} */
const held = { keys: new Set(), pads: new Set(), touches: new Set() };
/** The indices of pads whose first two axes are a stick. A pedal's or a throttle's rest at one end. */
const padsWithSticks = new Set();

/** Says all that is now down on a device. @param {keyof typeof held} device @param {string[]} buttons */
export function hold(device, buttons) {
  const [before, now] = [held[device], new Set(buttons)];
  for (const button of before) if (!now.has(button)) events.push(`up ${button}`);
  for (const button of now) if (!before.has(button)) events.push(`down ${button}`);
  held[device] = now;
}

/** As `controls` has it: `ShiftLeft` is `left_shift`, and `Digit1` is `1`. @param {string} code */
const keyName = (code) =>
  code
    .replace(/^(Key|Digit|Arrow)/, "")
    .replace("Numpad", "Kp")
    .replace(/^Quote/, "Apostrophe")
    .replace(/^(\w+)(Left|Right)$/, "$2$1")
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .toLowerCase();

/** @param {string} modifier */
const isBound = (modifier) => ["left", "right"].some((side) => controls.bound.includes(`${side}_${modifier}`));

/** Whether the game takes a key from the browser, and from the page round its frame. @param {KeyboardEvent} event */
function isForTheGame(event) {
  if (event.metaKey || (event.ctrlKey && !isBound("control")) || (event.altKey && !isBound("alt"))) return false;
  const isTheBrowsers = event.ctrlKey || event.altKey || /^(Tab|Escape|F\d)/.test(event.code);
  return controls.bound.includes(keyName(event.code)) || !isTheBrowsers;
}

/** @param {KeyboardEvent} event */
export function pressKey(event) {
  if (!isForTheGame(event)) return;
  event.preventDefault();
  const key = keyName(event.code);
  if (!event.shiftKey && !event.ctrlKey && !event.altKey) events.push(`types ${key} ${event.key}`);
  hold("keys", [...held.keys, key]);
}

/** @param {KeyboardEvent} event */
export function releaseKey(event) {
  const key = keyName(event.code);
  // Firefox opens its menus as Alt comes up.
  if (held.keys.has(key)) event.preventDefault();
  // macOS tells of no other release while Command is down.
  hold("keys", event.key === "Meta" ? [] : [...held.keys].filter((other) => other !== key));
}

/** All pads act as one. True if a button has gone down. @param {(Gamepad | null)[]} pads */
export function readPads(pads) {
  const down = [];
  for (const pad of pads) {
    if (!pad) continue;
    const [x = 0, y = 0] = pad.axes;
    if (pad.mapping === "standard" || Math.max(Math.abs(x), Math.abs(y)) < DEAD_ZONE) padsWithSticks.add(pad.index);
    if (!padsWithSticks.has(pad.index)) continue;
    down.push(...PAD_BUTTONS.filter((_, index) => pad.buttons[index]?.pressed));
    for (const [direction, lean] of Object.entries({ left: -x, right: x, up: -y, down: y })) {
      if (lean > DEAD_ZONE) down.push(direction);
    }
  }
  const buttons = down.map((name) => `pad_${name}`);
  const isNew = buttons.some((button) => !held.pads.has(button));
  hold("pads", buttons);
  return isNew;
}

/** Few browsers tell. In the others, the player learns the layout from the keys that are pressed. */
export async function readLayout() {
  const layout = await navigator.keyboard?.getLayoutMap();
  layout?.forEach((symbol, code) => events.push(`types ${keyName(code)} ${symbol}`));
}
