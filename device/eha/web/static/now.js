// Keeps Now up to date.

import { ask, poll, setText } from "./forms.js";
import { showMuted } from "./frame.js";

const [now, face, troubles, hold, aim] = ["now", "face", "troubles", "hold", "aim"].map((id) => document.getElementById(id));
const PRESENT = 50;

function make(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function showBars(section, rows) {
  const bars = section.querySelector(".bars");
  // Once shown, a section stays, so that the page does not jump when the face is lost.
  section.hidden &&= !rows.length;
  while (bars.children.length < 3 * rows.length) bars.append(make("span"), make("meter", { max: 100 }), make("span"));
  for (let n = 0; 3 * n < bars.children.length; n++) {
    const [label, meter, value] = [0, 1, 2].map((column) => bars.children[3 * n + column]);
    const [name, percent] = rows[n] ?? [label.textContent, 0];
    setText(label, name);
    setText(value, `${percent}%`);
    Object.assign(meter, { value: percent, ariaLabel: name, className: percent < PRESENT ? "faint" : "" });
  }
}

function show(view) {
  for (const element of document.querySelectorAll("[data-text]")) setText(element, view.text[element.dataset.text] ?? "");
  for (const section of document.querySelectorAll("[data-bars]")) showBars(section, view.bars?.[section.dataset.bars] ?? []);
  const picture = now.querySelector("img");
  if (view.picture && picture.getAttribute("src") !== view.picture) picture.src = view.picture;
  now.classList.toggle("advising", Boolean(view.advising));
  face.className = `pill ${view.inView ? "good" : "info"}`;
  if (troubles.textContent !== view.troubles.join("")) {
    troubles.replaceChildren(...view.troubles.map((textContent) => make("p", { className: "notice warn", textContent })));
  }
  if ("muted" in view) showMuted(view.muted);
}

async function showPreview() {
  const picture = aim.querySelector("img");
  picture.src = `${aim.dataset.url}?${Date.now()}`;
  picture.hidden = await picture.decode().then(() => false, () => true);
}

poll(async () => {
  if (hold.checked) return;
  const lost = (error) => ({ text: { line: "No answer.", face: "Not connected" }, troubles: [error.message] });
  show(await ask(now.dataset.url).catch(lost));
  if (aim?.open) await showPreview();
}, 1000);
