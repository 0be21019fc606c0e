// Exports games with the binary that PIXELSTEP names, and serves them.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";

export const checkout = fileURLToPath(new URL("../..", import.meta.url));
export const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "pixelstep-web-"));
after(() => fs.rmSync(scratch, { recursive: true, maxRetries: 10 }));

export const pixelstep = (...words) =>
  execFileSync(process.env.PIXELSTEP, words, { cwd: scratch, encoding: "utf8", stdio: "pipe" });

/** Copies `folders` into one, adds `files`, and exports that. */
export function exported(name, files = {}, folders = []) {
  const folder = path.join(scratch, name);
  for (const from of folders) fs.cpSync(path.join(checkout, from), folder, { recursive: true });
  for (const [file, contents] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    fs.writeFileSync(path.join(folder, file), contents);
  }
  pixelstep("export", name, "-o", `${name}.html`);
  return { folder, file: `${folder}.html`, url: pathToFileURL(`${folder}.html`).href };
}

export async function until(what, isTrue) {
  const deadline = Date.now() + 90_000;
  while (!(await isTrue())) {
    assert.ok(Date.now() < deadline, `timed out waiting for ${what}`);
    await sleep(30);
  }
}

/** It lasts as long as the test, and so do the processes that it starts. */
export function start(t, [program, ...words], options) {
  const child = spawn(program, words, { detached: true, ...options });
  const ended = once(child, "exit");
  t.after(async () => {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
    await ended;
  });
  return child;
}

/** A display that lasts as long as the test, and a way to type on it. */
export async function startScreen(t) {
  const screen = start(t, ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1280x800x24"], { stdio: ["ignore", "pipe", "ignore"] });
  const DISPLAY = `:${String((await once(screen.stdout, "data"))[0]).trim()}`;
  const xdotool = (words) => spawnSync("xdotool", words.split(" "), { env: { ...process.env, DISPLAY }, encoding: "utf8" }).stdout;
  return { DISPLAY, xdotool };
}

/** Gives the port. `onPost` gets the text of each POST. */
export async function serve(test, html, onPost) {
  const server = http.createServer(async (request, response) => {
    if (request.method === "POST") response.end(onPost(await text(request).catch(() => "")));
    else response.setHeader("content-type", "text/html").end(html);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  test.after(() => {
    server.close();
    server.closeAllConnections();
  });
  return server.address().port;
}

/** Gives the address of a long page on localhost that has the game in a frame from `host`, as itch.io's has. */
export async function framed(test, game, { host = "127.0.0.1", sandbox = "allow-scripts allow-same-origin", down = 0 } = {}) {
  const source = `http://${host}:${await serve(test, fs.readFileSync(game.file))}/#trace=player`;
  const outer = `<input><div style="height: ${down}px"></div>
    <iframe src="${source}" width=320 height=180 sandbox="${sandbox}" allowfullscreen></iframe><button>Next</button>
    <div style="height: 5000px"></div>`;
  return `http://localhost:${await serve(test, outer)}/`;
}

/** Every key that the manual lists: its name in `controls`, the browser's code for it, and X11's number. */
export const KEYS = [
  ...[["qwertyuiop", 24], ["asdfghjkl", 38], ["zxcvbnm", 52]].flatMap(([row, first]) =>
    [...row].map((letter, index) => [letter, `Key${letter.toUpperCase()}`, first + index])),
  ...[..."1234567890"].map((digit, index) => [digit, `Digit${digit}`, 10 + index]),
  ...[90, 87, 88, 89, 83, 84, 85, 79, 80, 81].map((number, digit) => [`kp${digit}`, `Numpad${digit}`, number]),
  ...`kp_enter NumpadEnter 104, left ArrowLeft 113, right ArrowRight 114, up ArrowUp 111, down ArrowDown 116,
    home Home 110, end End 115, page_up PageUp 112, page_down PageDown 117, escape Escape 9, space Space 65,
    enter Enter 36, tab Tab 23, backspace Backspace 22, insert Insert 118, delete Delete 119, slash Slash 61,
    backslash Backslash 51, semicolon Semicolon 47, apostrophe Quote 48, left_bracket BracketLeft 34,
    right_bracket BracketRight 35, left_shift ShiftLeft 50, right_shift ShiftRight 62, left_control ControlLeft 37,
    right_control ControlRight 105, left_alt AltLeft 64, right_alt AltRight 108`.split(/,\s+/).map((key) => key.split(" ")),
];

/** A game that prints `key NAME.` for each of those, and counts the presses of Space in its saves. */
export const exportedKeyGame = () =>
  exported("keys", {
    "assets/levels/only.txt": "P\n#\n",
    "scripts/game.rhai": `const controls = #{ ${KEYS.map(([name]) => `key_${name}: "${name}"`)} };`,
    "scripts/entities/player.rhai": `
      fn create() { print("starts with " + saved("count", 0) + "."); }
      fn step() {
          for name in ${JSON.stringify(KEYS.map(([name]) => name))} { if pressed("key_" + name) { print("key " + name + "."); } }
          if pressed("key_space") { save("count", 1); }
      }`,
  });
