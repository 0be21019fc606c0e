// The pad and the buttons of a touch screen. page.html has their looks and their layouts.
import { controls, events, hold } from "./input.js";

const stage = /** @type {HTMLElement} */ (document.querySelector("main"));
/** The room that the picture has. */
export const pictureRoom = /** @type {HTMLElement} */ (document.getElementById("room"));
const touchPad = /** @type {HTMLElement} */ (document.getElementById("pad"));
const buttonGroup = /** @type {HTMLElement} */ (document.getElementById("buttons"));

/** Of the pad's width: a thumb this near its middle holds nothing. */
const PAD_REST = 0.1;
/** A second direction counts once the thumb leans this much as far that way, so diagonals are narrow. */
const DIAGONAL = 2 / 3;
/** A thumb this many pixels outside a control still works it, unless that is set apart. */
const REACH = 24;

/** @param {string} action */
function buttonFor(action) {
  const button = Object.assign(document.createElement("button"), { tabIndex: -1, value: action });
  const words = action.split("_");
  button.textContent = words.join(" ");
  button.style.setProperty("--letters", `${Math.max(...words.map((word) => word.length))}`);
  button.setAttribute("aria-label", action);
  return button;
}

const playButtons = controls.touchButtons.map(buttonFor);
const apartButtons = controls.apartButtons.map(buttonFor);
buttonGroup.append(...playButtons);
document.getElementById("apart")?.append(...apartButtons);

/** One that lands on the pad keeps it, however far it slides. @type {Map<number, { hasPad: boolean, actions: string[] }>} */
const thumbs = new Map();

export const showsTouchControls = () => stage.dataset.touch !== undefined;

/** The width of the largest picture that fits. */
export function pictureWidth() {
  const { width, height } = pictureRoom.getBoundingClientRect();
  return Math.min(width, (height * controls.view[0]) / controls.view[1]);
}

/** The controls never cover the picture, so they go wherever they leave it larger. */
function chooseLayout() {
  stage.dataset.touch = "below";
  const widthWithThemBelow = pictureWidth();
  stage.dataset.touch = "beside";
  for (let columns = 1; columns <= playButtons.length; columns++) {
    stage.style.setProperty("--columns", `${columns}`);
    if (buttonGroup.offsetTop >= 0) break;
  }
  if (pictureWidth() <= widthWithThemBelow) stage.dataset.touch = "below";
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
  if (Math.hypot(x, y) < width * PAD_REST) return [];
  const leans = Object.entries({ left: -x, right: x, up: -y, down: y });
  const furthest = Math.max(Math.abs(x), Math.abs(y));
  return leans.filter(([, lean]) => lean > furthest * DIAGONAL).map(([direction]) => direction);
}

/** The action of the nearest of `buttons`, if in `reach`. @param {PointerEvent} thumb @param {HTMLButtonElement[]} buttons @param {number} reach */
function actionsAt(thumb, buttons, reach) {
  const distances = buttons.map((button) => offsetFrom(button, thumb).beyondEdge);
  const nearest = Math.min(...distances);
  return nearest < reach ? [buttons[distances.indexOf(nearest)].value] : [];
}

function holdTouched() {
  const actions = [...thumbs.values()].flatMap((thumb) => thumb.actions);
  hold("touches", actions.map((action) => `touch_${action}`));
  touchPad.className = actions.join(" ");
  for (const button of [...playButtons, ...apartButtons]) button.classList.toggle("held", actions.includes(button.value));
}

/** A button that is set apart takes only a thumb that lands right on it. @param {PointerEvent} event */
export function putThumb(event) {
  const actions = showsTouchControls() ? actionsAt(event, apartButtons, 0) : [];
  showTouchControls();
  thumbs.set(event.pointerId, { hasPad: false, actions });
  if (actions.length > 0) holdTouched();
  else slideThumb(event);
}

/** One that rolls off a button holds it until it comes to another. @param {PointerEvent} event */
function slideThumb(event) {
  const thumb = thumbs.get(event.pointerId);
  if (!thumb) return;
  const pressed = actionsAt(event, playButtons, REACH);
  const isFree = pressed.length === 0 && thumb.actions.length === 0;
  thumb.hasPad ||= offsetFrom(touchPad, event).beyondEdge < (isFree ? REACH : 0);
  if (thumb.hasPad) thumb.actions = directionsAt(event);
  else if (pressed.length > 0) thumb.actions = pressed;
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
