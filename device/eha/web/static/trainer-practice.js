// One emotion's page: browse its samples, try it on a camera, and show the coaching.

import { ask, poll, setText } from "./forms.js";
import { drawPicture, jpeg } from "./player.js";
import { bringToLife, isIdle, leaveForCamera, ready, stayHere } from "./trainer.js";

const PREVIEW_MS = 70;
const LABEL_EVERY = 6; // pictures; a word that changes faster cannot be read
const part = (id) => document.getElementById(id);
const [record, clip, problem, result, bar] = ["record", "clip", "problem", "result", "measuring"].map(part);
const here = location.pathname;

let watching = false; // whether the device's camera is being shown
let recording; // {mark, times, jpegs}, with pictures that never leave this page
let stopping = false; // the picture waits, so that the feedback has the device to itself
let mirrored = false;
let looks = 0;
let replay;

function complain(error) {
  setText(problem, error.message);
  problem.scrollIntoView({ block: "nearest" });
}

const saying = (action) => () => {
  setText(problem, "");
  action().catch(complain);
};

// Samples

const samples = JSON.parse(part("samples").dataset.samples);
let shown = 0;

async function browse(by) {
  const number = (shown = (shown + by + samples.length) % samples.length);
  const [player, reel] = await Promise.all([ready, ask(samples[number].url)]);
  if (number !== shown) return;
  player.load(reel);
  setText(part("sample-name"), `${number + 1} of ${samples.length}: ${samples[number].title}`);
}
part("previous").onclick = saying(() => browse(-1));
part("next").onclick = saying(() => browse(1));

// Coaching

async function coach(answer, extras) {
  replay?.pause();
  result.innerHTML = answer.html; // rendered, and escaped, by the server
  result.hidden = false;
  result.querySelector("h2").focus({ preventScroll: true });
  result.scrollIntoView();
  replay = await bringToLife(result, extras);
  result.dataset.attempts = Number(result.dataset.attempts) + 1;
}

// The device's camera

function watch(on) {
  watching = on;
  part("live").hidden = !on;
  part("start").hidden = on;
  if (!on) setRecording(undefined);
}

function setRecording(value) {
  recording = value;
  record.classList.toggle("recording", Boolean(value));
  setText(record.lastElementChild, value ? "Stop" : "Record");
  setText(part("seconds"), value ? "Recording" : "");
}

async function stop() {
  const { mark, times, jpegs } = recording;
  setRecording(undefined);
  stopping = true;
  try {
    const answer = await ask(`${here}/stop`, new URLSearchParams({ mark }));
    await coach(answer, { mirrored, pictures: times.length ? { times, jpegs } : undefined });
  } finally {
    stopping = false;
  }
}

async function look() {
  if (!watching || stopping) return;
  if (isIdle()) return watch(false);
  const wanted = new URLSearchParams(looks++ % LABEL_EVERY ? {} : { label: true });
  const now = await ask("/practise/live", wanted).catch((error) => {
    watch(false);
    throw error;
  });
  if (now.words) setText(part("label"), now.words);
  if (now.picture) await drawPicture(part("preview"), jpeg(now.picture));
  if (!recording) return;
  const seconds = Math.max(now.time_s - recording.mark, 0);
  setText(part("seconds"), `Recording: ${Math.floor(seconds)}`);
  if (now.picture) {
    recording.times.push(seconds);
    recording.jpegs.push(now.picture);
  }
  if (seconds >= record.dataset.longestS) await stop();
}

if (record) {
  addEventListener("here", ({ detail }) => {
    part("device").hidden = !detail.camera;
    part("outward").hidden = !detail.outward;
    setText(part("no-camera"), detail.why);
    setText(part("start").lastElementChild, detail.outward ? "I am at a mirror" : "See myself");
    mirrored = !detail.outward; // a mirror has done it already
    part("preview").classList.toggle("mirrored", mirrored);
    if (detail.measured) bar.value = 0.3 + 0.7 * detail.measured;
  });
  part("start").onclick = saying(async () => {
    await stayHere();
    watch(true);
    record.focus();
  });
  part("hide").onclick = () => {
    watch(false);
    part("start").focus();
  };
  record.onclick = saying(async () => {
    if (recording) return stop();
    setRecording({ ...(await ask("/practise/record", new URLSearchParams())), times: [], jpegs: [] });
  });
  poll(() => look().catch(complain), PREVIEW_MS);

  // The phone's camera

  clip.onclick = leaveForCamera;
  clip.onchange = saying(async () => {
    const [file, body] = [clip.files[0], new FormData()];
    if (!file) return;
    body.append("clip", file);
    clip.value = "";
    if (file.size > clip.dataset.mostMb * 1e6) throw new Error(clip.dataset.tooLarge);
    bar.value = 0;
    [bar.parentElement.hidden, clip.disabled] = [false, true];
    try {
      const answer = await ask(`${here}/clip`, body, (share) => (bar.value = 0.3 * share));
      await coach(answer, { pictures: answer.pictures });
    } finally {
      [bar.parentElement.hidden, clip.disabled] = [true, false];
    }
  });
}
