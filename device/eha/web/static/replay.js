// Plays an event with the drawn head, and points at each display while it is shown.

import { ask, setText, tell } from "./forms.js";
import { Head } from "./head.js";

const replay = document.getElementById("replay");
const [canvas, button, slowly, position] = ["canvas", "button", "[type=checkbox]", "[type=range]"].map((part) =>
  replay.querySelector(part),
);
const SLOW = 0.4;

function showTime(time) {
  position.value = time;
  position.ariaValueText = `${time.toFixed(1)} seconds`;
  for (const track of replay.querySelectorAll("[data-spans]")) {
    track.classList.toggle("shown", JSON.parse(track.dataset.spans).some(([start, end]) => start <= time && time <= end));
    track.querySelector("line").setAttribute("transform", `translate(${time})`);
  }
}

function wire(head, film) {
  let playing = false;
  const setPlaying = (now) => setText(button.lastElementChild, (playing = now) ? "Pause" : "Play");
  const play = async () => {
    setPlaying(true);
    const from = position.valueAsNumber > position.max - 0.2 ? 0 : position.valueAsNumber;
    if (await head.play(film, showTime, from, slowly.checked ? SLOW : 1)) setPlaying(false);
  };
  const hold = () => {
    head.pause();
    setPlaying(false);
    head.show(film, position.valueAsNumber);
    showTime(position.valueAsNumber);
  };
  button.onclick = () => (playing ? hold() : play());
  slowly.onchange = () => playing && play();
  position.oninput = hold;
  position.value = film.times[film.poses.findIndex(Boolean)] + 0.05 || 0; // the face may come into view late
  button.disabled = position.disabled = false;
  hold();
}

Promise.all([Head.on(canvas), ask(replay.dataset.url)]).then(
  ([head, film]) => wire(head, film),
  (error) => tell(canvas, "bad", error.message),
);
