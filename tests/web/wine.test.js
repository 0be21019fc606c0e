// The Windows build that PIXELSTEP names, in real windows under Wine.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { checkout, scratch, start, startScreen, until } from "./support.js";

const run = (program, ...words) => execFileSync(program, words, { cwd: scratch, encoding: "utf8", stdio: "pipe", maxBuffer: Infinity });
const pixelstep = (...words) => run("wine", process.env.PIXELSTEP, ...words);

const script = (version) => `
  fn step() {
      if tick() % 20 == 1 { print("version ${version}"); }
      if pressed("jump") { save("jumps", 1); print("jumped"); }
      if pressed("action") { quit(); }
  }
  fn create() { print("starts with " + saved("jumps", 0)); }`;
const PLAYER = path.join(scratch, "game/scripts/entities/player.rhai");
fs.mkdirSync(path.dirname(PLAYER), { recursive: true });
fs.mkdirSync(path.join(scratch, "game/assets/levels"), { recursive: true });
fs.writeFileSync(path.join(scratch, "game/assets/levels/only.txt"), "P\n#\n");
fs.writeFileSync(path.join(scratch, "game/scripts/game.rhai"), `const save_name = "${path.basename(scratch)}";`);
fs.writeFileSync(PLAYER, script(1));

// Wine keeps to the first display that it is given, so the tests share one.
test("under Wine", async (t) => {
  const { DISPLAY, xdotool } = await startScreen(t);
  process.env.DISPLAY = DISPLAY;
  const onWindow = (command) => xdotool(`search --onlyvisible --name pixelstep ${command}`);

  function play(t, ...words) {
    const child = start(t, ["wine", ...words], { cwd: scratch, stdio: ["ignore", "ignore", "pipe"] });
    const lines = [];
    readline.createInterface(child.stderr).on("line", (line) => lines.push(line));
    const has = (text) => lines.some((line) => line.includes(text));
    const prints = (text) => until(`"${text}"`, () => has(text)).catch((error) => assert.fail(`${error.message}, after ${lines.slice(-5)}`));
    // With no window manager, nothing else gives a window the focus.
    const jump = () =>
      until("a jump", async () => {
        onWindow("windowfocus");
        xdotool("key x");
        await sleep(500);
        return has("jumped");
      });
    return { child, prints, jump };
  }

  await t.test("a pinned replay gives its trace", () => {
    const game = path.join(checkout, "tests/released/sample");
    const trace = pixelstep("sim", `Z:${game}`, "--replay", `Z:${game}/tests/replays/mill.replay`, "--trace", "player");
    const pinned = fs.readFileSync(`${game}/tests/replays/mill.pinned`, "utf8").split("\n");
    const lines = pinned.filter((line) => line.includes('"player"'));
    assert.ok(lines.length > 0 && lines.every((line) => trace.includes(line)));
  });

  await t.test("the window takes keys, reloads a script, and comes back from full screen", async (t) => {
    const game = play(t, process.env.PIXELSTEP, "game");
    await game.prints("version 1");
    await game.jump();
    fs.writeFileSync(PLAYER, script(2));
    await game.prints("version 2");

    const geometry = () => onWindow("getwindowgeometry").replace(/^Window.*/, "");
    const before = geometry();
    assert.match(before, /Position/);
    for (const wanted of ["1280x800", before]) {
      onWindow("windowfocus");
      xdotool("key F11");
      await until(`a window of ${wanted}`, () => geometry().includes(wanted));
    }
    onWindow("windowfocus");
    xdotool("key Escape");
    await until("it to quit", () => game.child.exitCode === 0);
  });

  await t.test("an exported program has no console, and once signed still plays and keeps its saves", async (t) => {
    pixelstep("export", "game", "-o", "unsigned");
    assert.match(run("x86_64-w64-mingw32-objdump", "-p", "unsigned.exe").slice(0, 4000), /Windows GUI/);
    run("openssl", ..."req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout key.pem -out cert.pem".split(" "));
    run("osslsigncode", ..."sign -certs cert.pem -key key.pem -in unsigned.exe -out signed.exe".split(" "));
    for (const jumps of [0, 1]) {
      const game = play(t, "signed.exe");
      await game.prints(`starts with ${jumps}`);
      await game.jump();
      xdotool("key z");
      await until("it to quit", () => game.child.exitCode === 0);
    }
  });
});
