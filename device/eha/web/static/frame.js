// What every signed-in page has: the mute button, the carer's clock, and the progress of long work.

import { ask, poll, setText, tell } from "./forms.js";

const mute = document.getElementById("mute");

export function showMuted(muted) {
  const [shown, other] = muted ? [mute[1], mute[0]] : [mute[0], mute[1]];
  const focused = document.activeElement === other;
  [shown.hidden, other.hidden] = [false, true];
  if (focused) shown.focus();
}

mute.onsubmit = async (event) => {
  event.preventDefault();
  try {
    showMuted((await ask(mute.action, new FormData(mute, event.submitter))).muted);
  } catch (error) {
    tell(document.querySelector("h1"), "bad", error.message);
  }
};

async function setClock(url) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  try {
    const { changed } = await ask(url, new URLSearchParams({ unix_s: Date.now() / 1000, zone }));
    if (changed && document.querySelector("[data-follows-clock]")) location.reload();
  } catch (error) {
    if (error.refused) tell(document.querySelector("h1"), "warn", `The device’s clock was not set. ${error.message}`);
  }
}

if (document.body.dataset.clock) setClock(document.body.dataset.clock);

for (const line of document.querySelectorAll("[data-progress]")) {
  poll(async () => {
    const progress = await ask(line.dataset.progress).catch(() => null); // an update restarts the server
    if (progress?.working === false) location.reload();
    else if (progress) setText(line, progress.message);
    if (progress?.share) line.nextElementSibling.value = progress.share;
  }, 2000);
}
