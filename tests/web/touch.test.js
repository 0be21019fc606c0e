// Exported pages on a phone, in Chromium's emulation.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { listen, open, showFramesByHand } from "./chromium.js";
import { exported, pixelstep, until } from "./support.js";

pixelstep("new", "sample");
const sample = exported("sample");
const probeFiles = {
  "assets/levels/only.txt": "P\n#\n",
  "scripts/game.rhai": 'const controls = #{ dash: "shift", unread: "u", restart: "r", map: "pad_select" };',
  "scripts/entities/player.rhai": `
    fn create() { this.held = ""; }
    fn step() {
        let all = "";
        if held("left") { all += "left "; }
        if held("right") { all += "right "; }
        if held("up") { all += "up "; }
        if held("down") { all += "down "; }
        if held("jump") { all += "jump "; }
        if held("dash") { all += "dash "; }
        if held("restart") { all += "restart "; }
        if held("map") { all += "map "; }
        all.trim();
        this.held = all;
    }
    fn draw_hud() { print("press " + control_name("dash")); }`,
};
const probe = exported("probe", probeFiles);

/** In pixels: the first break in the floor that the sample's player starts on. */
function firstGap() {
  const rows = fs.readFileSync(`${sample.folder}/assets/levels/meadow.txt`, "utf8").split("---")[1].split("\n");
  const [, floor, hole] = rows[rows.findIndex((row) => row.includes("P")) + 1].match(/(#+)([^#]+)#/);
  return { left: floor.length * 16, right: (floor.length + hole.length) * 16 };
}

const UPRIGHT = { width: 390, height: 750 };
const SIDEWAYS = { width: 844, height: 340 };

async function phone(t, game, viewport, before = "") {
  const settings = { viewport, isMobile: true, hasTouch: true, before: `(${showFramesByHand})(); ${before}` };
  const tab = await open(t, `${game.url}#trace=player`, settings);
  const devtools = await tab.page.context().newCDPSession(tab.page);
  await until("the first frame", () => tab.page.evaluate("'nextFrame' in window"));
  await tab.page.evaluate(() => {
    for (const type of ["pointerdown", "pointermove", "pointerup"]) addEventListener(type, () => (window.lastTouch = type));
  });
  const thumbs = new Map();
  const send = async (type, heard, point) => {
    await tab.page.evaluate("window.lastTouch = null");
    await devtools.send("Input.dispatchTouchEvent", { type, touchPoints: type === "touchEnd" ? [point] : [...thumbs.values()] });
    await until(heard, async () => (await tab.page.evaluate("lastTouch")) === heard);
  };
  tab.devtools = devtools;
  tab.box = (label) => tab.page.locator(`[aria-label="${label}"]`).boundingBox();
  /** Puts a thumb on a control, or slides it there. `x` and `y` are from its middle, in half widths. */
  tab.put = async (id, label, x = 0, y = 0) => {
    const { x: left, y: top, width } = await tab.box(label);
    const isNew = !thumbs.has(id);
    thumbs.set(id, { id, x: left + (width / 2) * (1 + x), y: top + (width / 2) * (1 + y) });
    await (isNew ? send("touchStart", "pointerdown") : send("touchMove", "pointermove"));
  };
  tab.lift = async (id) => {
    const point = thumbs.get(id);
    thumbs.delete(id);
    await send("touchEnd", "pointerup", point);
  };
  /** Each frame is three ticks. Gives the player after them. */
  tab.show = async (frames) => {
    const mark = `shown ${tab.lines.length}`;
    await tab.page.evaluate(`show(${frames}, 50); console.log("${mark}")`);
    await tab.prints(mark);
    return tab.latest();
  };
  await tab.show(3);
  return tab;
}

for (const [name, viewport] of Object.entries({ upright: UPRIGHT, sideways: SIDEWAYS })) {
  test(`touches alone get the sample's player over its first gap, with sound, ${name}`, async (t) => {
    const tab = await phone(t, sample, viewport, `(${listen})()`);
    const [start, gap] = [tab.latest(), firstGap()];
    await tab.put(0, "jump");
    await tab.lift(0);
    await until("the first touch to start the sound", async () => (await tab.page.evaluate("loudest")) > 0.01);
    await until("a landing", async () => (await tab.show(5)).state === "ground");

    await tab.put(0, "move", 0.7);
    await until("the brink", async () => (await tab.show(1)).x >= gap.left - 8);
    await tab.put(1, "jump");
    assert.equal((await tab.show(2)).state, "air");
    await until("a landing", async () => (await tab.show(1)).state !== "air");
    const { state, x, y } = tab.latest();
    assert.deepEqual([state, x > gap.right - 8, y <= start.y, tab.errors], ["ground", true, true, []]);
  });
}

test("a thumb slides round the pad and between buttons, and a quick tap counts", async (t) => {
  const tab = await phone(t, probe, SIDEWAYS);
  const held = async () => (await tab.show(1)).fields.held;
  await tab.put(1, "jump");
  for (const [x, y, ways] of [
    [0.7, 0, "right "], [0.5, 0.5, "right down "], [0, 0.7, "down "], [-0.5, 0.5, "left down "], [-0.7, 0, "left "],
    [-0.5, -0.5, "left up "], [0, -0.7, "up "], [0.5, -0.5, "right up "], [0, 0, ""], [4, 0, "right "],
    // The corners of two arrows.
    [-0.44, 0.26, "left "], [0.26, -0.44, "up "], [0.7, 0, "right "],
  ]) {
    await tab.put(0, "move", x, y);
    assert.equal(await held(), `${ways}jump`);
  }
  await tab.put(1, "dash");
  assert.equal(await held(), "right dash");
  await tab.lift(0);
  await tab.lift(1);
  assert.equal(await held(), "");
  await tab.put(0, "jump");
  await tab.lift(0);
  await tab.show(1);
  assert.deepEqual(tab.results().slice(-3).map((player) => player.fields.held), ["jump", "", ""]);
  assert.deepEqual(await tab.page.evaluate("[scrollX, scrollY, visualViewport.scale, `${getSelection()}`]"), [0, 0, 1, ""]);
});

for (const [name, viewport] of Object.entries({ upright: UPRIGHT, sideways: SIDEWAYS })) {
  test(`only a thumb that lands right on it works a button that interrupts play, ${name}`, async (t) => {
    const tab = await phone(t, probe, viewport);
    const held = async () => (await tab.show(1)).fields.held;
    for (const label of ["restart", "map"]) {
      await tab.put(0, "jump");
      await tab.put(0, label);
      assert.equal(await held(), "jump");
      await tab.lift(0);
      await tab.put(0, label, 0, 1.2);
      assert.equal(await held(), "");
      await tab.lift(0);
      await tab.put(0, label);
      assert.equal(await held(), label);
      await tab.lift(0);
    }
  });
}

test("after the player has been away, it waits for a tap", async (t) => {
  const tab = await phone(t, probe, UPRIGHT);
  const { tick } = tab.latest();
  await tab.page.evaluate("dispatchEvent(new Event('visibilitychange')); dispatchEvent(new Event('focus'))");
  assert.equal((await tab.show(3)).tick, tick);
  await tab.shows("Tap to play");
  await tab.page.touchscreen.tap(200, 200);
  assert.ok((await tab.show(3)).tick > tick);
});

test("the buttons are the actions that are read, or those that the game chooses", async (t) => {
  const settings = `${probeFiles["scripts/game.rhai"]} const touch_buttons = ["unread", "jump"];`;
  const chosen = exported("chosen", { ...probeFiles, "scripts/game.rhai": settings });
  for (const [game, labels] of [[probe, ["move", "jump", "dash", "map", "restart"]], [chosen, ["move", "unread", "jump"]]]) {
    const { page } = await phone(t, game, UPRIGHT);
    assert.deepEqual(await page.locator("[aria-label]").evaluateAll((all) => all.map((it) => it.ariaLabel)), labels);
  }
});

test("a key or a gamepad hides the controls, and a touch brings them back", async (t) => {
  const pad = 'window.pad = { mapping: "standard", buttons: [], axes: [] }; navigator.getGamepads = () => [pad];';
  const tab = await phone(t, probe, UPRIGHT, pad);
  const shown = async () => {
    await tab.show(1);
    return [(await tab.box("move")) !== null, tab.lines.findLast((line) => line.startsWith("press"))];
  };
  for (const hide of [() => tab.page.keyboard.press("q"), () => tab.page.evaluate("pad.buttons = [{ pressed: true }]")]) {
    assert.deepEqual(await shown(), [true, "press dash"]);
    await hide();
    assert.deepEqual(await shown(), [false, "press Left shift"]);
    await tab.page.touchscreen.tap(100, 100);
  }
  assert.deepEqual(await shown(), [true, "press dash"]);
});

/** Each has its width and height, and what a notch takes from the top and from each side. */
const SCREENS = [[320, 480, 20, 0], [390, 844, 47, 0], [667, 331, 0, 0], [844, 390, 0, 47], [1024, 768, 0, 0], [390, 219, 0, 0]];

/** Gives the picture's width on each screen. */
async function assertAllFits(tab) {
  const pictureWidths = [];
  for (const [width, height, top, side] of SCREENS) {
    await tab.devtools.send("Emulation.setSafeAreaInsetsOverride", { insets: { top, left: side, right: side, bottom: 21 } });
    await tab.page.setViewportSize({ width, height });
    await until("the new size", () => tab.page.evaluate(`innerWidth === ${width}`));
    await tab.page.screenshot();
    await tab.show(1);
    const boxes = await tab.page.locator("canvas, [aria-label]").evaluateAll((all) => all.map((it) => it.getBoundingClientRect().toJSON()));
    const where = JSON.stringify({ width, height, boxes });
    for (const [index, box] of boxes.entries()) {
      assert.ok(box.width >= 44 && box.height >= 44, where);
      assert.ok(box.left >= side && box.top >= top && box.right <= width - side && box.bottom <= height - 21, where);
      for (const other of boxes.slice(0, index)) {
        assert.ok(box.right <= other.left || box.bottom <= other.top || box.left >= other.right || box.top >= other.bottom, where);
      }
    }
    const isCut = (all) => all.some((it) => it.scrollWidth > it.clientWidth || it.scrollHeight > it.clientHeight);
    assert.ok(!(await tab.page.locator("button").evaluateAll(isCut)), where);
    pictureWidths.push(boxes[0].width);
  }
  return pictureWidths;
}

test("on each phone the controls are large, apart, and clear of the picture and the notch, and sideways the picture gains", async (t) => {
  const widths = await assertAllFits(await phone(t, sample, UPRIGHT));
  const least = [320, 390, 375 * 1.25, 390 * 1.4, 760, 240];
  assert.ok(widths.every((width, index) => width >= least[index]), `${widths}`);
});

test("seven buttons with long names fit too", async (t) => {
  const names = ["jump", "interact", "fireball", "wall_grab", "dash", "swap", "inventory"];
  const settings = `const controls = #{ ${names.map((name, index) => `${name}: "${index}"`)} };
    const touch_buttons = ${JSON.stringify(names)};`;
  const game = exported("crowded", { ...probeFiles, "scripts/game.rhai": settings, "scripts/entities/player.rhai": "" });
  await assertAllFits(await phone(t, game, UPRIGHT));
});
