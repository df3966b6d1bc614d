// Plays a reel on a canvas: the drawn head's film, a camera's pictures, or either; and moves any bars beside it.

import { Head, frameAt } from "./head.js";

const SLOW = 0.35;

/** A JPEG from the server, as something that can be drawn. */
export function jpeg(base64) {
  return new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], { type: "image/jpeg" });
}

/** Draws the square in the middle of a picture, where a person who films themselves has their face. */
export async function drawPicture(canvas, blob, stillWanted = () => true) {
  const picture = await createImageBitmap(blob);
  if (stillWanted()) {
    const side = (canvas.width = canvas.height = Math.min(picture.width, picture.height));
    canvas.getContext("2d").drawImage(picture, (side - picture.width) / 2, (side - picture.height) / 2);
  }
  picture.close();
}

export class Player {
  #head;
  #reel;
  #playing;
  #picture;
  #onTime;

  /** Works the data-screen, data-play, data-at and data-slowly inside `root`. `onTime` gets each time that is shown. */
  static async in(root, onTime) {
    return new Player(root, await Head.on(root.querySelector("[data-screen]")), onTime);
  }

  constructor(root, head, onTime) {
    const part = (name) => root.querySelector(`[data-${name}]`);
    this.#head = head;
    this.#onTime = onTime;
    [this.screen, this.button, this.slider, this.slowly, this.drawn] = ["screen", "play", "at", "slowly", "drawn"].map(part);
    this.bars = [...root.querySelectorAll("meter[data-unit]")];
    this.button.onclick = () => (this.#playing ? this.pause() : this.play());
    this.slider.oninput = () => {
      this.pause();
      this.#show(this.slider.valueAsNumber);
    };
    if (this.drawn) this.drawn.onchange = () => this.#show(this.slider.valueAsNumber);
  }

  /** Shows a reel, {film, skin, bars} or {pictures} or both, at `reel.at` or its middle. Nothing plays by itself. */
  load(reel) {
    this.pause();
    this.#reel = reel;
    this.#head.skin = reel.skin ?? this.#head.skin;
    this.slider.max = (reel.film ?? reel.pictures).times.at(-1);
    if (this.drawn) this.drawn.parentElement.hidden = !reel.pictures;
    this.#show(reel.at ?? this.slider.max / 2);
    this.unplayed = true;
    this.button.disabled = this.slider.disabled = false;
  }

  play() {
    const end = Number(this.slider.max);
    let time = this.unplayed || this.slider.valueAsNumber > end - 0.2 ? 0 : this.slider.valueAsNumber;
    let last = performance.now();
    const step = () => {
      const now = performance.now();
      time = Math.min(time + ((now - last) / 1000) * (this.slowly.checked ? SLOW : 1), end);
      last = now;
      this.#show(time);
      if (time < end) this.#playing = requestAnimationFrame(step);
      else this.pause();
    };
    this.#offer("Pause");
    step();
  }

  pause() {
    this.#playing = cancelAnimationFrame(this.#playing);
    this.#offer("Play");
  }

  #offer(word) {
    this.button.lastElementChild.textContent = word;
    this.button.firstElementChild.toggleAttribute("hidden", word !== "Play");
  }

  #show(time) {
    const { film, pictures, bars } = this.#reel;
    this.unplayed = false;
    this.slider.value = time;
    this.slider.ariaValueText = `${time.toFixed(1)} seconds`;
    for (const bar of this.bars) bar.value = bars[bar.dataset.unit][frameAt(film.times, time)];
    this.#onTime?.(time);
    const before = this.#picture;
    const picture = pictures && !this.drawn?.checked && pictures.jpegs[frameAt(pictures.times, time)];
    this.#picture = picture;
    this.screen.classList.toggle("mirrored", Boolean(this.#reel.mirrored));
    if (!picture) this.#head.show(film, time);
    else if (picture !== before) drawPicture(this.screen, jpeg(picture), () => this.#picture);
  }
}
