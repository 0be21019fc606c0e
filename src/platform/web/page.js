// Starts the web player, and gives it the functions that browser.rs declares. miniquad's loader does the drawing.
/* global canvas, importObject, wasm_memory: writable, wasm_exports: writable */
import { controls, events, hold, pressKey, readLayout, readPads, releaseKey } from "./input.js";
import { hideTouchControls, liftThumbs, pictureRoom, pictureWidth, putThumb, showsTouchControls } from "./touch.js";

const notice = /** @type {HTMLElement} */ (document.getElementById("notice"));
const toast = /** @type {HTMLElement} */ (document.getElementById("toast"));
let hasStopped = false;
/** Since the focus was last lost. A phone may not give a frame the focus, however it asks. */
let isTouched = false;
/** A phone gives the focus back before the player's thumbs are ready, so then it takes a tap as well. */
let hasBeenLeft = false;
/** Whether another tab may have saved. */
let areSavesStale = false;

/** Whether there is text to read in place of the game. */
const showsText = () => hasStopped || location.hash === "#licenses";

function hasFocus() {
  if (document.hidden || showsText()) return false;
  return isTouched || (document.hasFocus() && !(hasBeenLeft && showsTouchControls()));
}

/** @type {(start: number, length: number) => Uint8Array<ArrayBuffer>} */
const bytesAt = (start, length) => new Uint8Array(wasm_memory.buffer, start >>> 0, length);
/** @type {(start: number, length: number) => string} */
const textAt = (start, length) => new TextDecoder().decode(bytesAt(start, length));

/** A screen reader would say it again on every frame. @param {HTMLElement} element @param {string} text */
function show(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Only the first reason is shown, as any others follow from it. @param {string} message */
function stop(message) {
  if (hasStopped) return;
  hasStopped = true;
  notice.textContent = message;
  document.body.classList.add("stopped");
  hideTouchControls();
  updateSpeakers();
}

/** Storage, pads and sound can each be refused. @template T @param {() => T} work @returns {T | null} */
function unlessRefused(work) {
  try {
    return work();
  } catch {
    return null;
  }
}

// Sound

/** A sound that has had to wait longer than this for the browser's leave is dropped. */
const LATEST_SOUND_MILLISECONDS = 250;

// Otherwise an iPhone's silent switch mutes the game.
if (navigator.audioSession) navigator.audioSession.type = "playback";
const speakers = unlessRefused(() => {
  const context = new AudioContext();
  const [sounds, music] = [new GainNode(context), new GainNode(context)];
  sounds.connect(context.destination);
  music.connect(context.destination);
  return { context, sounds, music };
});
/** @type {Map<string, Promise<AudioBuffer | void>>} */
const decodedSounds = new Map();
/** @type {{ source: AudioBufferSourceNode, fader: GainNode } | undefined} */
let track;
/** Tells whether music is still wanted once it is decoded. */
let musicChanges = 0;
/** Browsers allow sound only after a key, a click or the end of a touch. */
let isSoundAllowed = false;

const isAudible = () => isSoundAllowed && hasFocus();

function updateSpeakers() {
  if (isAudible()) speakers?.context.resume();
  else speakers?.context.suspend();
}

function allowSound() {
  isSoundAllowed = true;
  updateSpeakers();
}

/** @type {(context: AudioContext, file: Uint8Array<ArrayBuffer>) => Promise<AudioBuffer | void>} */
const decode = (context, file) => context.decodeAudioData(file.slice().buffer).catch(console.warn);

/** @param {string} name @param {Uint8Array<ArrayBuffer>} file @param {number} gain @param {number} playbackRate */
async function playSound(name, file, gain, playbackRate) {
  if (!speakers || !isAudible()) return;
  if (!decodedSounds.has(name)) decodedSounds.set(name, decode(speakers.context, file));
  if (speakers.context.state !== "running") {
    const asked = performance.now();
    await speakers.context.resume();
    if (performance.now() - asked > LATEST_SOUND_MILLISECONDS) return;
  }
  const buffer = await decodedSounds.get(name);
  if (!buffer) return;
  const source = new AudioBufferSourceNode(speakers.context, { buffer, playbackRate });
  source.connect(new GainNode(speakers.context, { gain })).connect(speakers.sounds);
  source.start();
}

/** @param {Uint8Array<ArrayBuffer>} file @param {number} fadeSeconds @param {number} loopStart */
async function playMusic(file, fadeSeconds, loopStart) {
  if (!speakers) return;
  const { context } = speakers;
  /** @type {(fader: GainNode, level: number) => void} */
  const fadeTo = ({ gain }, level) => {
    const [from, now] = [gain.value, context.currentTime];
    gain.cancelScheduledValues(now).setValueAtTime(from, now).linearRampToValueAtTime(level, now + fadeSeconds);
  };
  if (track) {
    fadeTo(track.fader, 0);
    track.source.stop(context.currentTime + fadeSeconds);
    track = undefined;
  }
  const change = ++musicChanges;
  const buffer = file.length > 0 && (await decode(context, file));
  if (!buffer || change !== musicChanges) return;
  const source = new AudioBufferSourceNode(context, { buffer, loop: true, loopStart, loopEnd: buffer.duration });
  track = { source, fader: new GainNode(context, { gain: 0 }) };
  track.source.connect(track.fader).connect(speakers.music);
  track.source.start();
  fadeTo(track.fader, 1);
}

// Input

/** @param {KeyboardEvent} event */
function onKey(event) {
  allowSound();
  hideTouchControls();
  if (event.code === "F11") {
    event.preventDefault();
    if (event.repeat) return;
    const change = document.fullscreenElement ? document.exitFullscreen() : document.body.requestFullscreen?.();
    change?.catch(console.warn);
  } else if (!showsText()) {
    pressKey(event);
  }
}

/** @param {PointerEvent} event */
function onPointer(event) {
  if (showsText()) return;
  document.body.focus({ preventScroll: true });
  if (event.pointerType === "mouse" && !showsTouchControls()) return;
  isTouched = true;
  putThumb(event);
}

/** No releases will be heard of. */
function onLeaving() {
  isTouched = false;
  hasBeenLeft = true;
  hold("keys", []);
  liftThumbs();
  updateSpeakers();
}

addEventListener("keydown", onKey);
addEventListener("keyup", releaseKey);
addEventListener("pointerdown", onPointer);
for (const type of ["pointerup", "touchend"]) addEventListener(type, allowSound);
// Safari zooms and selects in spite of the page's styles.
for (const type of ["touchstart", "touchmove", "contextmenu"]) {
  addEventListener(type, (event) => isTouched && !hasStopped && event.preventDefault(), { passive: false });
}
// The browser's menu takes the releases, though the page keeps the focus.
addEventListener("contextmenu", () => hold("keys", []));
for (const type of ["blur", "visibilitychange", "hashchange"]) addEventListener(type, onLeaving);
addEventListener("focus", updateSpeakers);
for (const type of ["focus", "visibilitychange", "pageshow", "storage"]) addEventListener(type, () => (areSavesStale = true));
canvas.addEventListener("webglcontextlost", () => stop("The browser took the graphics away. Reload the page."));

// Starting

/** Whole pixels are given up if they would leave the picture less than this much of the width that it could have. */
const SMALLEST_SHARE = 0.85;

/** The canvas's size in its own pixels, and its width on the page. One that is fitted is shrunk by the browser. */
function canvasSize() {
  const exactScale = (pictureWidth() * devicePixelRatio) / controls.view[0];
  // A phone has no room to spare, and its pixels are too small to look uneven.
  if (showsTouchControls() || Math.floor(exactScale) < exactScale * SMALLEST_SHARE) {
    const [width, height] = controls.view.map((side) => side * Math.max(1, Math.ceil(exactScale)));
    return { width, height, shownWidth: pictureWidth(), isFitted: true };
  }
  const room = pictureRoom.getBoundingClientRect();
  const [width, height] = [room.width, room.height].map((side) => Math.max(1, Math.round(side * devicePixelRatio)));
  return { width, height, shownWidth: width / devicePixelRatio, isFitted: false };
}

function beforeFrame() {
  if (readPads(unlessRefused(() => navigator.getGamepads()) ?? [])) {
    allowSound();
    hideTouchControls();
  }
  if (areSavesStale && hasFocus()) {
    areSavesStale = false;
    events.push("saves");
  }
  const { width, height, shownWidth, isFitted } = canvasSize();
  canvas.classList.toggle("fitted", isFitted);
  canvas.style.width = `${shownWidth}px`;
  canvas.style.height = `${(shownWidth * height) / width}px`;
  if (canvas.width !== width || canvas.height !== height) {
    Object.assign(canvas, { width, height });
    wasm_exports.resize(width, height);
  }
  show(notice, hasFocus() ? "" : `${showsTouchControls() ? "Tap" : "Click"} to play`);
}

/** @param {string} id @returns {Promise<Uint8Array<ArrayBuffer>>} */
async function unpack(id) {
  const text = atob(document.getElementById(id)?.textContent ?? "");
  const packed = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const unpacked = await new Response(stream).arrayBuffer().catch(() => null);
  if (!unpacked) throw new Error("This file is damaged; download it again.");
  return new Uint8Array(unpacked);
}

/** @param {Uint8Array} game @returns {Record<string, (...numbers: number[]) => unknown>} */
function functionsFor(game) {
  /** @type {Uint8Array} */
  let answer = game;
  /** @param {string | null} text */
  const answerWith = (text) => (text === null ? -1 : (answer = new TextEncoder().encode(text)).length);
  return {
    milliseconds: () => performance.now(),
    frame_milliseconds: () => Math.max(0, Number(document.timeline.currentTime)),
    has_focus: hasFocus,
    set_volumes(sounds, music) {
      speakers?.sounds.gain.setTargetAtTime(sounds, speakers.context.currentTime, 0.005);
      speakers?.music.gain.setTargetAtTime(music, speakers.context.currentTime, 0.005);
    },
    print: (text, length) => console.log(textAt(text, length)),
    stop: (message, length) => stop(`The game has stopped.\n\n${textAt(message, length)}`),
    notify: (text, length) => show(toast, textAt(text, length)),
    store: (key, keyLength, text, length) =>
      unlessRefused(() => localStorage.setItem(textAt(key, keyLength), textAt(text, length))) !== null,
    play: (name, nameLength, file, length, volume, pitch) =>
      playSound(textAt(name, nameLength), bytesAt(file, length), volume, pitch),
    music: (file, length, fadeSeconds, loopStart) => playMusic(bytesAt(file, length), fadeSeconds, loopStart),
    ask_game: () => (answer = game).length,
    ask_events: () => answerWith(events.splice(0).join("\n")),
    ask_option: (name, length) => answerWith(new URLSearchParams(location.hash.slice(1)).get(textAt(name, length))),
    ask_stored: (key, length) => answerWith(unlessRefused(() => localStorage.getItem(textAt(key, length)))),
    take_answer: (into, room) => bytesAt(into, room).set(answer),
  };
}

/** A crash leaves the player's memory half changed, so it is never called again. @param {string} name @param {Function} work */
function guarded(name, work) {
  return (/** @type {number[]} */ ...numbers) => {
    if (hasStopped) return;
    try {
      if (name === "frame") beforeFrame();
      return work(...numbers);
    } catch (error) {
      const isTooDeep = /call stack|recursion/.test(String(error));
      stop(`The game has stopped.\n\n${isTooDeep ? "Its scripts call each other too deeply for this browser." : error}`);
    }
  };
}

async function start() {
  for (const feature of ["WebAssembly", "DecompressionStream"]) {
    if (!(feature in window)) throw new Error(`This browser has no ${feature}.`);
  }
  // The loader gets this same context when it asks.
  if (!canvas.getContext("webgl", { alpha: false, antialias: false })) throw new Error("This browser has no WebGL.");
  const [player, game] = await Promise.all([unpack("player"), unpack("game")]);
  const { instance } = await WebAssembly.instantiate(player, { ...importObject, page: functionsFor(game) });
  wasm_memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
  wasm_exports = {};
  for (const [name, work] of Object.entries(instance.exports)) {
    if (work instanceof Function) wasm_exports[name] = guarded(name, work);
  }
  // The loader's only use of it is to complain of extensions, and WebKit lacks one that we never use.
  window.alert = console.warn;
  wasm_exports.main();
  // The loader's own resizing goes wrong at fractional pixel ratios.
  window.onresize = null;
  // So that Tab can come into a frame.
  document.body.tabIndex = 0;
  // A frame from another site is refused.
  readLayout().catch(() => {});
}

start().catch((error) => stop(`The game cannot start.\n\n${error.message}`));
