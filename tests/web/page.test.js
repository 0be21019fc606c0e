// Exported pages, in a real browser. `.ci/web` shows how to run them.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { isDeepStrictEqual } from "node:util";
import zlib from "node:zlib";
import { PNG } from "pngjs";
import { listen, open, showFramesByHand } from "./chromium.js";
import { KEYS, checkout, exported, exportedKeyGame, framed, pixelstep, scratch, serve, until } from "./support.js";

const TITLE = `</title><script>alert("x")</script> @@game@@ &amp; é`;
const KEY = "pixelstep saves: probe";

pixelstep("new", "sample");
const sample = exported("sample");
const probe = exported("probe", {
  "assets/levels/only.txt": "P\n#\n",
  "assets/sounds/tune.wav": fs.readFileSync(path.join(checkout, "tests/released/sample/assets/sounds/exit.wav")),
  "scripts/game.rhai": `const title = ${JSON.stringify(TITLE)}; const background = "#ffffff";
    const controls = #{ spin: "1", dive: "2", echo: "3", fail: "4", grow: "5", tune: "6", deep: "7", volume: "8", beep: "9",
      menu: ["escape", "p"] };`,
  "scripts/entities/player.rhai": `
    fn create() { print("count " + saved("count", 0)); }
    fn dive(n) { if n == 0 { this.send("again"); 0 } else { 1 + this.dive(n - 1) } }
    fn on_again() { this.dive(50); }
    fn on_echo() { this.send("echo"); }
    fn depth(n) { if n == 0 { 0 } else { 1 + depth(n - 1) } }
    fn step() {
        if pressed("jump") { save("count", saved("count", 0) + 1); print("saved " + saved("count", 0)); quit(); }
        if pressed("left") { print("left"); }
        if released("left") { print("let go"); }
        if pressed("beep") { play("tune"); print("beep"); }
        if pressed("menu") { print("menu"); }
        if pressed("spin") { loop {} }
        if pressed("dive") { this.dive(50); }
        if pressed("echo") { this.send("echo"); }
        if pressed("fail") { throw "<b>oops</b>"; }
        if pressed("grow") { let text = ""; text.pad(60000, "a"); loop { text.to_upper().to_lower(); } }
        if pressed("tune") { music("tune", #{ fade: 5 }); }
        if pressed("volume") { save("volume", 3); print("has " + saved("count", 0)); }
        if pressed("deep") { print("depth " + depth(60)); }
    }
    fn draw_hud() { for i in 0..160 { draw_rect(i * 2, 0, 1, 180, "#ff0000"); draw_rect(i * 2 + 1, 0, 1, 180, "#00ff00"); } }`,
});

async function playing(t, game, settings) {
  const tab = await open(t, `${game.url}#trace=player`, settings);
  await tab.ticks(2);
  return tab;
}

async function assertKeysMoveThePlayer(tab) {
  const before = tab.latest().x;
  await tab.page.keyboard.down("ArrowRight");
  await until("the player to walk", () => tab.latest().x > before + 4);
  await tab.page.keyboard.up("ArrowRight");
}

async function assertIsHeardAfterAKey(tab, frame) {
  await until("a sound", async () => {
    await tab.page.keyboard.press("Space");
    return (await frame.evaluate("loudest")) > 0.01;
  });
}

async function clickIntoFrame(tab) {
  const frame = tab.page.frames()[1];
  await tab.page.locator("iframe").scrollIntoViewIfNeeded();
  await until("the frame to load", async () => !(await frame.textContent("#notice")).includes("Loading"));
  await tab.page.click("iframe");
  await tab.ticks(2);
  return frame;
}

test("the sample's page is at most 2.5 MB, and holds no tools or paths of this machine", () => {
  const html = fs.readFileSync(sample.file, "utf8");
  assert.ok(Buffer.byteLength(html) <= 2_500_000, `${html.length} bytes`);
  const parts = [...html.matchAll(/application\/gzip">([^<]+)/g)].map(([, text]) => Buffer.from(text, "base64"));
  assert.equal(parts.length, 2);
  const all = html + parts.map((part) => zlib.gunzipSync(part).toString("latin1"));
  assert.ok(all.includes("scripts/entities/player.rhai"));
  for (const text of [`${os.homedir()}/`, checkout, sample.folder, "meadow.replay", "src/tools/", "overlays"]) {
    assert.ok(!all.includes(text), text);
  }
});

test("the sample plays from a disk with the network off, with keys and sound", async (t) => {
  const tab = await playing(t, sample, { before: listen });
  assert.equal(await tab.page.evaluate("loudest"), 0);
  await assertIsHeardAfterAKey(tab, tab.page);
  await assertKeysMoveThePlayer(tab);
  const { data } = PNG.sync.read(await tab.page.screenshot());
  assert.ok(new Set(new Uint32Array(data.buffer, data.byteOffset, data.length / 4)).size > 10);
  assert.deepEqual([tab.requests, tab.errors], [[sample.url], []]);
});

test("in another site's frame, it holds without the focus, takes it back, and scrolls nothing", async (t) => {
  const tab = await open(t, await framed(t, sample), { before: listen, viewport: { width: 400, height: 300 } });
  const frame = await clickIntoFrame(tab);
  await assertIsHeardAfterAKey(tab, frame);
  await tab.page.click("input");
  await tab.shows("Click to play", frame);
  await until("silence", async () => (await frame.evaluate("speakerContext.state")) === "suspended");
  const held = tab.latest().tick;
  await sleep(500);
  assert.equal(tab.latest().tick, held);
  await clickIntoFrame(tab);
  await assertKeysMoveThePlayer(tab);
  for (const key of ["Space", "ArrowDown", "PageDown", "End"]) await tab.page.keyboard.press(key);
  await tab.ticks(30);
  assert.deepEqual([await tab.page.evaluate("scrollY"), tab.errors], [0, []]);
});

test("a frame far down a page leaves the host alone until a click, and an unbound Tab leaves it", async (t) => {
  const tab = await open(t, await framed(t, probe, { down: 3000, host: "localhost" }));
  const host = () => tab.page.evaluate("[document.activeElement.tagName, scrollY]");
  await tab.page.frames()[1].waitForFunction("document.body.tabIndex === 0", null, { polling: 100 });
  assert.deepEqual(await host(), ["BODY", 0]);
  await clickIntoFrame(tab);
  const [, scrolled] = await host();
  await tab.page.mouse.wheel(0, 20);
  await until("the wheel to scroll the host", async () => (await host())[1] > scrolled);
  await tab.page.keyboard.press("Tab");
  await until("Tab to leave", async () => (await host())[0] === "BUTTON");
  await tab.page.keyboard.press("Shift+Tab");
  await tab.ticks(5);
});

test("two tabs keep each other's saves, and take them in", async (t) => {
  const url = `http://127.0.0.1:${await serve(t, fs.readFileSync(probe.file))}/#trace=player`;
  const first = await open(t, url);
  const second = await open(t, url, { beside: first });
  await Promise.all([first.ticks(2), second.ticks(2)]);
  // A write takes a moment to reach another tab, though less than a player takes.
  const arrives = (tab, saves) =>
    until(JSON.stringify(saves), async () => {
      const stored = await tab.page.evaluate((key) => localStorage[key] ?? "{}", KEY);
      return isDeepStrictEqual(JSON.parse(stored).saves, saves);
    });
  await first.page.keyboard.press("Space");
  await arrives(second, { count: 1 });
  await until("the other tab to have it", async () => {
    await second.page.keyboard.press("8");
    return second.lines.includes("has 1");
  });
  await arrives(first, { count: 1, volume: 3 });
  await first.page.keyboard.press("Space");
  await arrives(second, { count: 2, volume: 3 });
});

test("a write keeps what was saved unseen, as while the page was in the history", async (t) => {
  const tab = await playing(t, probe);
  await tab.page.evaluate((key) => (localStorage[key] = '{"version": 1, "saves": {"best": 60}}'), KEY);
  await tab.page.keyboard.press("Space");
  await tab.prints("saved 1");
  assert.deepEqual(JSON.parse(await tab.page.evaluate((key) => localStorage[key], KEY)).saves, { best: 60, count: 1 });
});

for (const place of ["disk", "frame"]) {
  test(`a save survives a reload from a ${place}, and quit() does nothing`, async (t) => {
    // Tests run in private tabs, where a frame from another site gets no storage. One from another port does.
    const tab = place === "disk" ? await playing(t, probe) : await open(t, await framed(t, probe, { host: "localhost" }));
    if (place === "frame") await clickIntoFrame(tab);
    await tab.page.keyboard.press("Space");
    await tab.prints("saved 1");
    await tab.ticks(5);
    await tab.page.reload();
    await tab.prints("count 1");
  });
}

test("what create() saves is kept from one visit to the next, with older saves and with another tab", async (t) => {
  const game = exported("visits", {
    "assets/levels/only.txt": "P\n#\n",
    "scripts/entities/player.rhai": `
      fn create() { save("visits", saved("visits", 0) + 1); }
      fn step() { this.visits = saved("visits", 0); }`,
  });
  const key = "pixelstep saves: visits";
  for (const older of [undefined, fs.readFileSync(path.join(checkout, "tests/suite/saves-version-1.json"), "utf8")]) {
    const url = `http://127.0.0.1:${await serve(t, fs.readFileSync(game.file))}/#trace=player`;
    const first = await open(t, url, { before: older && `localStorage["${key}"] ??= ${JSON.stringify(older)}` });
    await first.ticks(5);
    assert.equal(first.latest().fields.visits, 1);
    for (const visits of [2, 3]) {
      const tab = await open(t, url, { beside: first });
      await tab.ticks(5);
      assert.equal(tab.latest().fields.visits, visits);
      await tab.page.close();
      await until("the first tab to have it", () => first.latest().fields.visits === visits);
    }
    await first.page.reload();
    await until("the fourth visit", () => first.latest().fields.visits === 4);
    const stored = JSON.parse(await first.page.evaluate((key) => localStorage[key], key)).saves;
    assert.deepEqual(stored, { ...JSON.parse(older ?? "{}").saves, visits: 4 });
  }
});

test("with storage refused, it tells the player and plays on", async (t) => {
  const tab = await open(t, await framed(t, probe, { sandbox: "allow-scripts" }));
  const frame = await clickIntoFrame(tab);
  await Promise.all([frame.getByText("your progress will be lost").waitFor(), tab.page.keyboard.press("Space")]);
  await tab.page.keyboard.press("Space");
  await tab.prints("saved 2");
  assert.deepEqual(tab.errors, []);
});

test("damaged saves are set aside, and the player is told for ten seconds of play", async (t) => {
  const before = `(${showFramesByHand})(); localStorage.setItem("${KEY}", "{oh"); document.hasFocus = () => window.isFocused`;
  const tab = await open(t, `${probe.url}#trace=player`, { before });
  await until("the first frame", () => tab.page.evaluate("'nextFrame' in window"));
  const toastAfter = (script) => tab.page.evaluate(`${script}; document.getElementById("toast").textContent`);
  assert.match(await toastAfter("show(70, 190)"), /progress was damaged/);
  assert.match(await toastAfter("isFocused = true; show(50, 190)"), /progress was damaged/);
  await tab.page.keyboard.press("Space");
  assert.equal(await toastAfter("show(5, 190)"), "");
  const storage = await tab.page.evaluate("({ ...localStorage })");
  assert.equal(storage[`damaged-1 ${KEY}`], "{oh");
  assert.match(storage[KEY], /"count": ?1/);
});

test("the title stays text, the game gets Escape, music loops, and F11 fills the screen", async (t) => {
  const tab = await playing(t, probe, { before: listen });
  assert.equal(await tab.page.title(), TITLE);
  await tab.page.keyboard.press("Escape");
  await tab.prints("menu");
  await tab.page.keyboard.press("6");
  await until("three seconds of music", async () => (await tab.page.evaluate("speakerContext.currentTime")) > 3);
  await tab.page.evaluate("loudest = 0");
  await until("more music", async () => (await tab.page.evaluate("loudest")) > 0.01);
  await tab.page.keyboard.press("F11");
  await until("full screen", () => tab.page.evaluate("document.fullscreenElement !== null"));
});

test("#licenses shows what --licenses prints, and the game waits", async (t) => {
  const tab = await playing(t, probe);
  const text = tab.page.locator("#licenses");
  assert.ok(await text.isHidden());
  await tab.page.evaluate("location.hash = 'licenses'");
  assert.equal((await text.innerText()).trim(), pixelstep("--licenses").trim());
  await tab.shows("to play");
  await tab.page.keyboard.press("PageDown");
  await until("the text to scroll", () => text.evaluate((it) => it.scrollTop > 0));
  await tab.page.goBack();
  await tab.ticks(5);
  assert.ok(await text.isHidden());
});

test("the browser's menu lets go of the keys, as it will take their releases", async (t) => {
  const tab = await playing(t, probe);
  await tab.page.keyboard.down("ArrowLeft");
  await tab.prints("left");
  await tab.page.mouse.click(100, 100, { button: "right" });
  await tab.prints("let go");
});

test("sounds that the browser does not yet allow are dropped", async (t) => {
  const before = () => {
    window.started = 0;
    AudioBufferSourceNode.prototype.start = () => window.started++;
    const allowed = new Promise((resolve) => (window.allow = resolve));
    const { resume } = AudioContext.prototype;
    AudioContext.prototype.resume = function () {
      return allowed.then(() => resume.call(this));
    };
    navigator.audioSession = { type: "auto" };
  };
  const tab = await playing(t, probe, { before });
  await tab.page.evaluate("dispatchEvent(new Event('blur'))");
  await tab.page.keyboard.press("9");
  await tab.prints("beep");
  await tab.ticks(30);
  await tab.page.evaluate("allow()");
  await tab.ticks(30);
  assert.equal(await tab.page.evaluate("started"), 0);
  await until("a later sound", async () => {
    await tab.page.keyboard.press("9");
    return (await tab.page.evaluate("started")) > 0;
  });
  assert.equal(await tab.page.evaluate("navigator.audioSession.type"), "playback");
});

test("a TrueType font is drawn, and an MP3 is heard", async (t) => {
  const game = exported("delivered", {
    "assets/levels/only.txt": "P\n#\n",
    "assets/fonts/talk.ttf": fs.readFileSync(`${checkout}/tests/suite/sprites/blocks.ttf`),
    "assets/sounds/tone.mp3": fs.readFileSync(`${checkout}/tests/sounds/tone.mp3`),
    "scripts/game.rhai": 'const fonts = #{ talk: #{ file: "talk.ttf", size: 16 } };',
    "scripts/entities/player.rhai": `
      fn create() { music("tone"); }
      fn draw_hud() { draw_text("Ж", 20, 20, "#123456", #{ font: "talk" }); }`,
  });
  const tab = await playing(t, game, { before: listen });
  await assertIsHeardAfterAKey(tab, tab.page);
  const { data } = PNG.sync.read(await tab.page.screenshot());
  assert.ok(data.includes(Buffer.from([0x12, 0x34, 0x56, 0xff])));
});

test("a pad's buttons and stick are heard", async (t) => {
  const before = "window.pad = { buttons: [], axes: [0.3, 0] }; navigator.getGamepads = () => [null, pad];";
  const tab = await playing(t, probe, { before });
  await tab.page.evaluate("pad.buttons = [{ pressed: true }]");
  await tab.prints("saved 1");
  assert.ok(!tab.lines.includes("left"));
  await tab.page.evaluate("pad.axes = [-0.9, 0]");
  await tab.prints("left");
});

test("a device whose axes rest at one end is ignored", async (t) => {
  const before = `navigator.getGamepads = () => [{ index: 0, mapping: "", buttons: [], axes: [-1, -1] }];`;
  const tab = await playing(t, probe, { before });
  await tab.ticks(10);
  assert.ok(!tab.lines.includes("left"));
});

test("every key that the manual lists works", async (t) => {
  const tab = await playing(t, exportedKeyGame());
  for (const [name, code] of KEYS) {
    await tab.page.keyboard.press(code);
    await tab.prints(`key ${name}.`);
  }
});

test("control_name follows the keyboard's layout and the device", async (t) => {
  const game = exported("names", {
    "assets/levels/only.txt": "P\n#\n",
    "scripts/entities/player.rhai": 'fn draw_hud() { print("press " + control_name("action")); }',
  });
  const before = `navigator.keyboard.getLayoutMap = async () => new Map([["KeyZ", "y"]]);
    window.pad = { mapping: "standard", buttons: [], axes: [] }; navigator.getGamepads = () => [pad];`;
  const tab = await playing(t, game, { before });
  await tab.prints("press Y");
  await tab.page.evaluate(`dispatchEvent(new KeyboardEvent("keydown", { code: "KeyZ", key: "w" }))`);
  await tab.prints("press W");
  await tab.page.evaluate("pad.buttons = [{ pressed: true }]");
  await tab.prints("press X");
});

test("in a frame smaller than the view, the whole picture shows, with no column dropped", async (t) => {
  const tab = await playing(t, probe, { viewport: { width: 300, height: 200 } });
  const picture = PNG.sync.read(await tab.page.screenshot());
  const row = picture.data.subarray(100 * 300 * 4, 101 * 300 * 4);
  const pixels = Array.from({ length: 300 }, (_, x) => [row[x * 4], row[x * 4 + 1]]);
  assert.ok(pixels.every(([red, green]) => red + green > 200));
  assert.ok(pixels.filter(([red, green]) => red > 20 && green > 20).length > 200);
});

test("in a frame just under twice the view, the picture fills it", async (t) => {
  const tab = await playing(t, probe, { viewport: { width: 640, height: 360 }, deviceScaleFactor: 0.9 });
  const { data, width, height } = PNG.sync.read(await tab.page.screenshot());
  for (const x of [2, width - 3]) {
    const [red, green] = data.subarray(((height >> 1) * width + x) * 4);
    assert.ok(red + green > 200, `column ${x}`);
  }
});

test("#ticks ends with a plain note", async (t) => {
  const tab = await open(t, `${probe.url}#ticks=60`);
  await tab.prints('"hash"');
  await tab.page.mouse.click(10, 10);
  await sleep(200);
  assert.match(await tab.page.textContent("#notice"), /stopped\.\s+It has run the ticks/);
  assert.deepEqual(tab.errors, []);
});

test("export warns of a sound that browsers cannot play, and of a touch button with no action", () => {
  const files = {
    "assets/levels/only.txt": "P\n#\n",
    "assets/sounds/ima.wav": fs.readFileSync(path.join(checkout, "tests/sounds/tone-ima.wav")),
    "assets/sounds/ms.wav": fs.readFileSync(path.join(checkout, "tests/sounds/tone-ms.wav")),
    "scripts/game.rhai": 'const touch_buttons = ["jupm"];',
    "scripts/entities/player.rhai": "",
  };
  const { folder, file } = exported("warned", files);
  const { stderr } = spawnSync(process.env.PIXELSTEP, ["export", folder, "-o", file], { encoding: "utf8" });
  assert.match(stderr, /ADPCM[^]*ima\.wav[^]*ADPCM[^]*ms\.wav[^]*no action `jupm`/);
});

for (const [ratio, width, height, scale] of [[1, 700, 401, 2], [1.25, 804, 500, 3], [1.5, 500, 300, 2], [3, 333, 400, 3]]) {
  test(`at a pixel ratio of ${ratio}, after a resize, every pixel is ${scale} wide`, async (t) => {
    const tab = await playing(t, probe, { deviceScaleFactor: ratio });
    await tab.page.setViewportSize({ width, height });
    await tab.ticks(10);
    const picture = PNG.sync.read(await tab.page.screenshot());
    const start = (picture.height >> 1) * picture.width;
    const letters = { "000000": " ", ff0000: "r", "00ff00": "g" };
    let row = "";
    for (let at = start; at < start + picture.width; at++) row += letters[picture.data.toString("hex", at * 4, at * 4 + 3)] ?? "?";
    assert.equal(row.trim(), ("r".repeat(scale) + "g".repeat(scale)).repeat(160));
  });
}

test("it runs 60 ticks a second on any display, and does not catch up after a gap", async (t) => {
  const tab = await open(t, `${probe.url}#trace=player`, { before: showFramesByHand });
  await until("the first frame", () => tab.page.evaluate("'nextFrame' in window"));
  const ticksIn = async (frames, milliseconds) => {
    const [first, mark] = [tab.results().length, `done ${frames}`];
    await tab.page.evaluate(`show(${frames}, ${milliseconds}); console.log("${mark}")`);
    await tab.prints(mark);
    return tab.results().length - first;
  };
  await ticksIn(2, 0);
  for (const rate of [30, 60, 75, 144]) assert.ok(Math.abs((await ticksIn(rate, 1000 / rate)) - 60) <= 1, `${rate} Hz`);
  assert.equal(await ticksIn(1, 60_000), 1);
});

for (const [what, key, message] of [
  ["a script error", "4", /<b>oops<\/b>[^]*player\.rhai:\d+/],
  ["an endless loop", "1", /over the limit of/],
  ["a loop of costly operations", "5", /over the limit of/],
  ["endless recursion of hooks", "3", /hooks call each other/],
  ["endless recursion of hooks and helpers", "2", /call each other/],
]) {
  test(`${what} shows a message`, async (t) => {
    const tab = await playing(t, probe);
    await tab.page.keyboard.press(key);
    await tab.shows("The game has stopped");
    assert.match(await tab.page.textContent("#notice"), message);
    assert.deepEqual(tab.errors, []);
  });
}

test("helpers can nest as deep as on the desktop", async (t) => {
  const tab = await playing(t, probe);
  await tab.page.keyboard.press("7");
  await tab.prints("depth 60");
});

test("it says that it is loading, and why it cannot start", async (t) => {
  const cut = probe.file.replace("probe.html", "cut.html");
  fs.writeFileSync(cut, fs.readFileSync(probe.file, "utf8").replace(/(id="game"[^>]*>.{40}).{40}/, "$1"));
  const halves = [0.1, 0.5, 0.995].map((share) => {
    const [whole, file] = [fs.readFileSync(probe.file), path.join(scratch, `cut-${share}.html`)];
    fs.writeFileSync(file, whole.subarray(0, Math.floor(whole.length * share)));
    return [pathToFileURL(file).href, undefined, "damaged"];
  });
  for (const [url, before, message] of [
    ...halves,
    [probe.url, "WebAssembly.instantiate = () => new Promise(() => {})", "Loading"],
    [probe.url, "HTMLCanvasElement.prototype.getContext = () => null", "no WebGL"],
    [probe.url, "delete window.WebAssembly", "no WebAssembly"],
    [probe.url.replace("probe.html", "cut.html"), undefined, "damaged"],
  ]) {
    await (await open(t, url, { before })).shows(message);
  }
});

async function assertSameAsOnTheDesktop(t, game, replay) {
  const file = path.join(game.folder, "compared.replay");
  fs.writeFileSync(file, replay);
  const desktop = JSON.parse(pixelstep("sim", game.folder, "--replay", file));
  const tab = await open(t, `${game.url}#${new URLSearchParams({ replay, ticks: desktop.ticks })}`);
  await tab.prints('"hash"');
  assert.deepEqual(tab.latest(), desktop);
  return desktop;
}

test("every replay of the pinned games gives the desktop's hash", async (t) => {
  const layers = ["tests/released/sample", "tests/released/recipes"];
  for (const game of [exported("released", {}, layers.slice(0, 1)), exported("recipes", {}, layers)]) {
    const replays = path.join(checkout, game.folder.endsWith("recipes") ? layers[1] : layers[0], "tests/replays");
    const names = fs.readdirSync(replays).filter((name) => name.endsWith(".replay"));
    assert.equal(names.length, 4);
    for (const file of names.map((name) => path.join(replays, name))) {
      await t.test(path.basename(file), (t) => assertSameAsOnTheDesktop(t, game, fs.readFileSync(file, "utf8")));
    }
  }
});

test("hooks that wait give the desktop's hash, in the middle of their waits", async (t) => {
  pixelstep("new", "guarded");
  const guarded = exported("guarded", { "assets/levels/den.txt": "G = guardian\n---\nP    G\n######" });
  for (const replay of ["level den\n170\n", "level ending\n260 right\n"]) await assertSameAsOnTheDesktop(t, guarded, replay);
});

test("a Tiled map in each encoding opens, with a tileset from outside the folder", async (t) => {
  const gids = [0, 0, 0, 1];
  const raw = Buffer.from(new Uint32Array(gids).buffer);
  // A Zstandard frame with one stored block.
  const zstd = Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x20, 16, 0x81, 0, 0]), raw]);
  const packed = (name, bytes) => `<data encoding="base64" compression="${name}">${bytes.toString("base64")}</data>`;
  const encodings = {
    xml: `<data>${gids.map((gid) => `<tile gid="${gid}"/>`).join("")}</data>`,
    csv: `<data encoding="csv">${gids}</data>`,
    base64: `<data encoding="base64">${raw.toString("base64")}</data>`,
    zlib: packed("zlib", zlib.deflateSync(raw)),
    gzip: packed("gzip", zlib.gzipSync(raw)),
    zstd: packed("zstd", zstd),
  };
  const tileset = path.join(path.dirname(probe.folder), "art/tiles.tsx");
  const sizes = { width: 1, height: 4, tilewidth: 16, tileheight: 16 };
  const files = {
    "../art/tiles.png": PNG.sync.write(new PNG({ width: 16, height: 16 })),
    "../art/tiles.tsx": `<tileset name="t" tilewidth="16" tileheight="16" tilecount="1" columns="1">
      <image source="tiles.png" width="16" height="16"/></tileset>`,
    "scripts/game.rhai": 'const solid_layers = ["floor"];',
    "scripts/entities/player.rhai": "fn step() { move_y(1); }",
    "assets/levels/json.tmj": JSON.stringify({
      type: "map", orientation: "orthogonal", ...sizes, tilesets: [{ firstgid: 1, source: tileset }],
      layers: [
        { type: "tilelayer", name: "floor", width: 1, height: 4, data: gids },
        { type: "objectgroup", objects: [{ id: 1, type: "player", x: 8, y: 20, point: true }] },
      ],
    }),
  };
  for (const [name, data] of Object.entries(encodings)) {
    files[`assets/levels/${name}.tmx`] = `<map orientation="orthogonal" width="1" height="4" tilewidth="16" tileheight="16">
      <tileset firstgid="1" source="../../../art/tiles.tsx"/><layer name="floor" width="1" height="4">${data}</layer>
      <objectgroup><object id="1" type="player" x="8" y="20"><point/></object></objectgroup></map>`;
  }
  const game = exported("maps", files);
  for (const name of ["json", ...Object.keys(encodings)]) {
    await t.test(name, (t) => assertSameAsOnTheDesktop(t, game, `level ${name}\n60\nexpect find("player").on_ground()\n`));
  }
});
