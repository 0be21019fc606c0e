// Exports games with the binary that PIXELSTEP names, and opens them in the Chromium on the PATH.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const checkout = fileURLToPath(new URL("../..", import.meta.url));
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "pixelstep-web-"));
const onPath = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file)),
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic", "--site-per-process"],
});
after(async () => {
  await browser.close();
  fs.rmSync(scratch, { recursive: true });
});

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

/** Opens a tab that lasts as long as the test. `before` runs ahead of each page's own scripts. */
export async function open(test, url, { before, ...settings } = {}) {
  const offline = url.startsWith("file:");
  const context = await browser.newContext({ viewport: { width: 320, height: 180 }, offline, ...settings });
  test.after(() => context.close());
  const page = await context.newPage();
  page.setDefaultTimeout(90_000);
  const tab = { page, lines: [], requests: [], errors: [] };
  page.on("console", (message) => tab.lines.push(message.text()));
  page.on("request", (request) => tab.requests.push(request.url()));
  page.on("pageerror", (error) => tab.errors.push(error.message));
  tab.results = () => tab.lines.filter((line) => line.startsWith("{")).map((line) => JSON.parse(line));
  tab.latest = () => tab.results().at(-1);
  tab.prints = (line) => until(`"${line}"`, () => tab.lines.some((other) => other.includes(line)));
  tab.ticks = (count) => {
    const last = (tab.latest()?.tick ?? 0) + count;
    return until(`tick ${last}`, () => tab.latest()?.tick >= last);
  };
  tab.shows = (text, frame = page) => frame.locator("#notice", { hasText: text }).waitFor();
  if (before) await context.addInitScript(before);
  await page.goto(url);
  return tab;
}

/** Gives the port. */
async function serve(test, html) {
  const server = http.createServer((_, response) => response.setHeader("content-type", "text/html").end(html));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  test.after(() => {
    server.close();
    server.closeAllConnections();
  });
  return server.address().port;
}

/** Gives the address of a long page on localhost that has the game in a frame from `host`, as itch.io's has. */
export async function framed(test, game, { host = "127.0.0.1", sandbox = "allow-scripts allow-same-origin" } = {}) {
  const source = `http://${host}:${await serve(test, fs.readFileSync(game.file))}/#trace=player`;
  const outer = `<input><br><iframe src="${source}" width=320 height=180 sandbox="${sandbox}" allowfullscreen></iframe>
    <div style="height: 5000px"></div>`;
  return `http://localhost:${await serve(test, outer)}/`;
}

/** For `before`. It keeps the loudest sample that has reached the speakers in `window.loudest`. */
export function listen() {
  window.loudest = 0;
  const connect = AudioNode.prototype.connect;
  AudioNode.prototype.connect = function (target) {
    if (target instanceof AudioDestinationNode) {
      window.speakerContext = this.context;
      const analyser = connect.call(this, new AnalyserNode(this.context, { fftSize: 32768 }));
      const samples = new Float32Array(analyser.fftSize);
      setInterval(() => {
        analyser.getFloatTimeDomainData(samples);
        window.loudest = samples.reduce((most, sample) => Math.max(most, sample), window.loudest);
      }, 100);
    }
    return connect.call(this, target);
  };
}
