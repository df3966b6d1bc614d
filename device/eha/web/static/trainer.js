// What every page of the trainer does: pause the earpiece's advice, draw still faces, and start players.

import { ask, poll, tell } from "./forms.js";
import { Head } from "./head.js";
import { Player } from "./player.js";

const RENEW_MS = 2000;
const IDLE_MS = 5 * 60_000; // a page that was left open must not silence the earpiece all day

let touched = performance.now();
for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, () => (touched = performance.now()));

export const isIdle = () => performance.now() - touched > IDLE_MS;

let leaving = false;
for (const kind of ["pointerdown", "keydown", "change", "cancel"]) addEventListener(kind, () => (leaving = false), true);

/** Renews the pause in advice, and gives the camera's state. */
export function stayHere() {
  return ask("/practise/here", new URLSearchParams(leaving ? { leaving } : {}));
}

/** The phone stops this page while its camera is open, so the pause is made longer until the learner is back. */
export function leaveForCamera() {
  leaving = true;
  stayHere().catch(() => {});
}

/** Draws the still faces inside `root`, and loads its player with the reel that it holds or names. */
export async function bringToLife(root, extras = {}) {
  for (const canvas of root.querySelectorAll("[data-still]")) {
    (await Head.on(canvas, canvas.dataset.skin)).show(JSON.parse(canvas.dataset.still), 0);
  }
  const part = root.querySelector("[data-reel]");
  if (!part) return undefined;
  const given = JSON.parse(part.dataset.reel);
  const [player, reel] = await Promise.all([Player.in(part), given.url ? ask(given.url) : given]);
  player.load({ ...reel, ...extras });
  return player;
}

export const ready = bringToLife(document);
ready.catch((error) => tell(document.querySelector("h1"), "bad", error.message));

poll(async () => {
  if (isIdle()) return;
  const detail = await stayHere().catch(() => null);
  if (detail) dispatchEvent(new CustomEvent("here", { detail }));
}, RENEW_MS);
