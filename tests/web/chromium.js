// Opens pages in the Chromium on the PATH.
import fs from "node:fs";
import path from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { until } from "./support.js";

const onPath = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file)),
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic", "--site-per-process"],
});
after(() => browser.close());

/** Opens a tab that lasts as long as the test. `before` runs ahead of each page's own scripts. It shares the storage of the tab `beside`. */
export async function open(test, url, { before, beside, ...settings } = {}) {
  const offline = url.startsWith("file:");
  const context =
    beside?.page.context() ?? (await browser.newContext({ viewport: { width: 320, height: 180 }, offline, ...settings }));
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

/** For `before`. Frames come only from `window.show`, so that how busy the machine is cannot change what happens. */
export function showFramesByHand() {
  const timeline = { currentTime: 0 };
  Object.defineProperty(document, "timeline", { value: timeline });
  window.requestAnimationFrame = (frame) => void (window.nextFrame = frame);
  window.show = (frames, milliseconds) => {
    for (let frame = 0; frame < frames; frame++) window.nextFrame((timeline.currentTime += milliseconds));
  };
}
