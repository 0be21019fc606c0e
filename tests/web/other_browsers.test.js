// Exported pages in Firefox and in WebKit, which is Safari's engine. Each has a real window, and gets real keys.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { KEYS, checkout, exported, exportedKeyGame, pixelstep, scratch, serve, start, startScreen, until } from "./support.js";

const keyGame = exportedKeyGame();
const released = exported("released", {}, ["tests/released/sample"]);

const FIREFOX_SETTINGS = {
  "browser.aboutwelcome.enabled": false,
  "browser.preonboarding.enabled": false,
  "browser.shell.checkDefaultBrowser": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "termsofuse.bypassNotification": true,
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "webgl.force-enabled": true,
};

/** Each gives its command, for a new home folder. */
const BROWSERS = {
  Firefox(home) {
    const lines = Object.entries(FIREFOX_SETTINGS).map(([name, value]) => `user_pref("${name}", ${value});\n`);
    fs.writeFileSync(path.join(home, "user.js"), lines.join(""));
    return ["firefox-esr", "--no-remote", "--profile", home, "--width", "640", "--height", "480"];
  },
  WebKit: () => [execFileSync("sh", ["-c", "ls /usr/lib/*/webkit2gtk-*/MiniBrowser"], { encoding: "utf8" }).split("\n")[0]],
};

/** Runs in the page. It posts what is logged, and goes to any address that comes back. */
async function report() {
  const lines = [];
  console.log = (line) => lines.push(line);
  window.alert = (line) => lines.push(`error: alert ${line}`);
  addEventListener("error", (event) => lines.push(`error: ${event.message}`));
  for (;;) {
    lines.push(`notice: ${document.getElementById("notice")?.textContent}`);
    const next = await (await fetch("/", { method: "POST", body: lines.splice(0).join("\n") })).text();
    if (next) return location.assign(next);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

for (const [name, commandFor] of Object.entries(BROWSERS)) {
  test(`${name} starts the page, takes keys, keeps a save, and gives the desktop's hash`, async (t) => {
    const lines = [];
    let nextAddress = "";
    const addressOf = async (game) => {
      const html = fs.readFileSync(game.file, "utf8").replace("<main>", `<script>(${report})()</script><main>`);
      const port = await serve(t, html, (posted) => {
        lines.push(...posted.split("\n"));
        const answer = nextAddress;
        nextAddress = "";
        return answer;
      });
      return `http://127.0.0.1:${port}/`;
    };
    const has = (text) => lines.some((line) => line.includes(text));
    const prints = (text) =>
      until(`"${text}"`, () => has(text)).catch((error) => assert.fail(`${error.message}, after ${[...new Set(lines)].slice(-5)}`));

    const home = fs.mkdtempSync(path.join(scratch, "home-"));
    const { DISPLAY, xdotool } = await startScreen(t);
    const keysAddress = await addressOf(keyGame);
    start(t, [...commandFor(home), keysAddress], { env: { PATH: process.env.PATH, HOME: home, DISPLAY }, stdio: "ignore" });
    await prints("starts with 0.");

    // With no window manager, nothing else gives a window the focus.
    await until("the focus", async () => {
      for (const words of ["mousemove 300 300 click 1", "search --onlyvisible --name pixelstep windowfocus", "key a"]) xdotool(words);
      await sleep(500);
      return has("key a.");
    });
    for (const [key, , number] of KEYS) {
      // xdotool takes 9 for the digit.
      xdotool(`key ${key === "escape" ? "Escape" : number}`);
      await prints(`key ${key}.`);
    }
    // Neither a bookmark nor a menu takes the keys that follow.
    lines.splice(0, Infinity, ...lines.filter((line) => line.startsWith("error")));
    xdotool("key ctrl+d sleep 1 key q");
    await prints("key d.");
    await prints("key q.");

    nextAddress = `${keysAddress}?again`;
    await prints("starts with 1.");

    const replay = path.join(checkout, "tests/released/sample/tests/replays/mill.replay");
    const desktop = JSON.parse(pixelstep("sim", released.folder, "--replay", replay));
    nextAddress = `${await addressOf(released)}#${new URLSearchParams({ replay: fs.readFileSync(replay, "utf8"), ticks: desktop.ticks })}`;
    await prints('"hash"');
    assert.deepEqual(JSON.parse(lines.find((line) => line.includes('"hash"'))), desktop);
    assert.deepEqual(lines.filter((line) => line.startsWith("error")), []);
  });
}
