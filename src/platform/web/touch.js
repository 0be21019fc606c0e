// The pad and the buttons of a touch screen. page.html has their looks and their layouts.
import { controls, events, hold } from "./input.js";

const stage = /** @type {HTMLElement} */ (document.querySelector("main"));
/** The room that the picture has. */
export const pictureRoom = /** @type {HTMLElement} */ (document.getElementById("room"));
const touchPad = /** @type {HTMLElement} */ (document.getElementById("pad"));

/** Of the pad's width: a thumb this near its middle holds nothing. */
const PAD_REST = 0.1;
/** A thumb this many pixels outside a control still works it. */
const REACH = 24;
/** The controls go over the picture rather than leave it less than this much of its width. */
const SMALLEST_SHARE = 0.5;
/** Clockwise from the right. */
const EIGHT_WAYS = ["right", "right down", "down", "left down", "left", "left up", "up", "right up"];

const touchButtons = controls.touchButtons.map((action) => {
  const button = Object.assign(document.createElement("button"), { tabIndex: -1 });
  button.textContent = action.replaceAll("_", " ");
  button.setAttribute("aria-label", action);
  return button;
});
document.getElementById("buttons")?.append(...touchButtons);

/** One that lands on the pad keeps it, however far it slides. @type {Map<number, { hasPad: boolean, actions: string[] }>} */
const thumbs = new Map();

export const showsTouchControls = () => stage.dataset.touch !== undefined;

/** The width of the largest picture that fits. */
export function pictureWidth() {
  const { width, height } = pictureRoom.getBoundingClientRect();
  return Math.min(width, (height * controls.view[0]) / controls.view[1]);
}

function chooseLayout() {
  const [over, beside, below] = ["over", "beside", "below"].map((layout) => {
    stage.dataset.touch = layout;
    return pictureWidth();
  });
  if (Math.max(beside, below) < over * SMALLEST_SHARE) stage.dataset.touch = "over";
  else stage.dataset.touch = beside > below ? "beside" : "below";
}

export function showTouchControls() {
  if (showsTouchControls()) return;
  chooseLayout();
  // A button of no action, which only tells the player what device is in use.
  events.push("down touch_", "up touch_");
}

export function hideTouchControls() {
  delete stage.dataset.touch;
  liftThumbs();
}

export function liftThumbs() {
  thumbs.clear();
  holdTouched();
}

/** @param {Element} control @param {PointerEvent} thumb */
function offsetFrom(control, { clientX, clientY }) {
  const { left, top, width, height } = control.getBoundingClientRect();
  const [x, y] = [clientX - left - width / 2, clientY - top - height / 2];
  return { x, y, width, beyondEdge: Math.hypot(x, y) - width / 2 };
}

/** @param {PointerEvent} thumb */
function directionsAt(thumb) {
  const { x, y, width } = offsetFrom(touchPad, thumb);
  const eighth = (Math.round(Math.atan2(y, x) / (Math.PI / 4)) + 8) % 8;
  return Math.hypot(x, y) < width * PAD_REST ? [] : EIGHT_WAYS[eighth].split(" ");
}

/** The action of the nearest button, if one is in reach. @param {PointerEvent} thumb */
function actionsAt(thumb) {
  const distances = touchButtons.map((button) => offsetFrom(button, thumb).beyondEdge);
  const nearest = Math.min(...distances);
  return nearest < REACH ? [controls.touchButtons[distances.indexOf(nearest)]] : [];
}

function holdTouched() {
  const actions = [...thumbs.values()].flatMap((thumb) => thumb.actions);
  hold("touches", actions.map((action) => `touch_${action}`));
  touchPad.className = actions.filter((action) => EIGHT_WAYS.includes(action)).join(" ");
  touchButtons.forEach((button, index) => button.classList.toggle("held", actions.includes(controls.touchButtons[index])));
}

/** @param {PointerEvent} event */
export function putThumb(event) {
  showTouchControls();
  thumbs.set(event.pointerId, { hasPad: false, actions: [] });
  slideThumb(event);
}

/** @param {PointerEvent} event */
function slideThumb(event) {
  const thumb = thumbs.get(event.pointerId);
  if (!thumb) return;
  const pressed = actionsAt(event);
  thumb.hasPad ||= offsetFrom(touchPad, event).beyondEdge < (pressed.length > 0 ? 0 : REACH);
  thumb.actions = thumb.hasPad ? directionsAt(event) : pressed;
  holdTouched();
}

/** @param {PointerEvent} event */
function liftThumb(event) {
  thumbs.delete(event.pointerId);
  holdTouched();
}

addEventListener("pointermove", slideThumb);
addEventListener("pointerup", liftThumb);
addEventListener("pointercancel", liftThumb);
addEventListener("resize", () => showsTouchControls() && chooseLayout());
if (matchMedia("(pointer: coarse)").matches) showTouchControls();
