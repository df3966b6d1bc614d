// Sends each POST form without leaving the page, so that a refusal appears beside it and nothing typed is lost.
// A form with data-own is left to its own script. A button may have data-confirm (a question to ask first),
// data-wait (words to show meanwhile) and data-into or data-onto (the id of the element that an answer's HTML fills
// or is added to).

const UNREACHABLE = "The device did not answer. Check that it is on, and that this phone is on its Wi-Fi.";

/** The server's JSON answer. It rejects with words for the user. `onProgress` gets the share of `body` sent. */
export function ask(url, body, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(body ? "POST" : "GET", url);
    request.setRequestHeader("Accept", "application/json");
    request.responseType = "json";
    request.timeout = body ? 0 : 5000;
    if (onProgress) request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onerror = request.ontimeout = () => reject(new Error(UNREACHABLE));
    request.onload = () =>
      request.status < 300
        ? resolve(request.response)
        : reject(Object.assign(new Error(request.response?.error ?? UNREACHABLE), { refused: true }));
    request.send(body);
  });
}

/** Calls `step` again `ms` after each call ends, while the page is in sight. */
export function poll(step, ms) {
  const again = async () => {
    try {
      if (!document.hidden) await step();
    } finally {
      setTimeout(again, ms);
    }
  };
  again();
}

/** Changes text only when it differs, so that a screen reader does not repeat it. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Shows a notice after `beside`, in place of the last one. With no text, it only removes that. */
export function tell(beside, kind, text) {
  document.querySelector("[data-reply]")?.remove();
  if (!text) return;
  const notice = Object.assign(document.createElement("p"), { className: `notice ${kind}`, role: "alert" });
  notice.dataset.reply = "";
  (beside.closest(".row, .item, .columns") ?? beside).after(notice);
  notice.textContent = text;
  if (kind === "bad") notice.scrollIntoView({ block: "nearest" });
}

async function send(form, button) {
  const files = [...form.querySelectorAll("[type=file]")].flatMap((input) => [...input.files]);
  const mostMb = form.querySelector("[data-most-mb]")?.dataset.mostMb;
  if (files.reduce((bytes, file) => bytes + file.size, 0) > mostMb * 1e6) {
    throw new Error(`That is too large. The most that can be sent here is ${mostMb} MB.`);
  }
  const bar = Object.assign(document.createElement("progress"), { ariaLabel: "Sending" });
  if (files.length) form.append(bar);
  const url = button?.getAttribute("formaction") ?? form.getAttribute("action") ?? location.pathname;
  try {
    return await ask(url, new FormData(form, button), (share) => (share < 1 ? (bar.value = share) : bar.removeAttribute("value")));
  } finally {
    bar.remove();
  }
}

// The HTML was rendered, and escaped, by the server's templates.
function place(html, { id, dataset: { into, onto } }) {
  if (onto) return document.getElementById(onto).insertAdjacentHTML("beforeend", html);
  document.getElementById(into).innerHTML = html;
  document.getElementById(id || into).focus({ preventScroll: Boolean(id) });
}

document.addEventListener("submit", async (event) => {
  const { target: form, submitter: button } = event;
  if (event.defaultPrevented || form.method !== "post" || "own" in form.dataset) return;
  event.preventDefault();
  if (form.ariaBusy === "true" || (button?.dataset.confirm && !confirm(button.dataset.confirm))) return;
  tell(button ?? form, "info", button?.dataset.wait);
  form.ariaBusy = "true";
  try {
    const answer = await send(form, button);
    tell(button ?? form, "good", answer.said);
    if (answer.go) location.assign(answer.go);
    if (answer.html) place(answer.html, button);
  } catch (error) {
    tell(button ?? form, "bad", error.message);
  } finally {
    form.ariaBusy = null;
  }
});

for (const box of document.querySelectorAll("[data-reveal]")) {
  box.parentElement.hidden = false;
  box.onchange = () => (document.getElementById(box.dataset.reveal).type = box.checked ? "text" : "password");
}

document.querySelector("[data-focus]")?.focus();
