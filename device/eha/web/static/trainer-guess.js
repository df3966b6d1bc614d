// The guessing game: send the choice, and show the answer under it without moving anything else.

import { ask } from "./forms.js";
import { bringToLife } from "./trainer.js";

const [form, answer] = ["guess", "answer"].map((id) => document.getElementById(id));

form.onsubmit = async (event) => {
  event.preventDefault();
  const body = new FormData(form, event.submitter);
  form.firstElementChild.disabled = true;
  try {
    answer.innerHTML = (await ask(form.action, body)).html; // rendered, and escaped, by the server
    event.submitter.ariaPressed = "true";
    bringToLife(answer);
  } catch (error) {
    form.firstElementChild.disabled = false;
    answer.textContent = error.message;
  }
  answer.hidden = false;
  answer.focus();
};
