// Plays an event with the drawn head, and points at each display while it is shown.

import { ask, tell } from "./forms.js";
import { Player } from "./player.js";

const replay = document.getElementById("replay");

function markTracks(time) {
  for (const track of replay.querySelectorAll("[data-spans]")) {
    track.classList.toggle("shown", JSON.parse(track.dataset.spans).some(([start, end]) => start <= time && time <= end));
    track.querySelector("line").setAttribute("transform", `translate(${time})`);
  }
}

Promise.all([Player.in(replay, markTracks), ask(replay.dataset.url)]).then(
  ([player, film]) => player.load({ film, at: film.times[film.poses.findIndex(Boolean)] ?? 0 }), // a face may come late
  (error) => tell(replay.querySelector("canvas"), "bad", error.message),
);
