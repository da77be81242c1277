// Building the page. Text only ever becomes text nodes, so a name can never be markup.

export const words = {};

export const byId = (id) => document.getElementById(id);

export const withName = (sentence, name) => sentence.replace("{name}", () => name);

// An element, such as h("p.small", {onclick}, "words"). Children that are empty are left out.
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) =>
  children
    .flat(Infinity)
    .filter((each) => each || each === 0)
    .flatMap((each) => (typeof each === "string" ? withKeycaps(each) : each));

// Our font has the digit of a keycap emoji but not its frame, so it must not be used for one.
function withKeycaps(text) {
  return text.split(/([0-9#*]\ufe0f?\u20e3)/).map((part, place) => {
    if (place % 2 === 0) return part;
    return Object.assign(document.createElement("span"), { className: "emoji", textContent: part });
  });
}

const TEXT_FIELD = "[type=text], textarea";
const drawn = new WeakMap();

// Redraws only if the data has changed. Keeps the focus, open folds and what has been typed.
export function render(place, data, draw) {
  const json = JSON.stringify(data ?? null);
  if (drawn.get(place) === json) return false;
  drawn.set(place, json);
  const focused = place.contains(document.activeElement) ? document.activeElement : null;
  const fresh = h("div", {}, data && draw(data));
  const [before, after] = [keyed(place), keyed(fresh)];
  for (const [key, element] of after) {
    const old = before.get(key);
    if (old?.open) element.open = true;
    const isTyped = old?.matches(TEXT_FIELD) && old.value !== old.defaultValue;
    if (isTyped && old.defaultValue === element.defaultValue) element.value = old.value;
  }
  const twin = after.get(focused?.dataset.key);
  if (twin?.matches(TEXT_FIELD) && twin.value === focused.value) {
    focused.defaultValue = twin.defaultValue;
    replaceAround(focused, twin, place);
  } else {
    place.replaceChildren(...fresh.childNodes);
    if (focused) (twin ?? place.querySelector("[tabindex]"))?.focus({ preventScroll: true });
  }
  return true;
}

// A field that left the page for a moment would lose its caret, and a phone its keyboard.
function replaceAround(kept, twin, place) {
  for (; kept !== place; [kept, twin] = [kept.parentNode, twin.parentNode]) {
    const siblings = [...twin.parentNode.childNodes];
    for (const each of [...kept.parentNode.childNodes]) if (each !== kept) each.remove();
    kept.before(...siblings.slice(0, siblings.indexOf(twin)));
    kept.after(...siblings.slice(siblings.indexOf(twin) + 1));
  }
}

const keyed = (place) =>
  new Map([...place.querySelectorAll("[data-key]")].map((each) => [each.dataset.key, each]));

let noticeTimer;

export function notice(text) {
  byId("notice").textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (byId("notice").textContent = ""), 5000);
}

export function download(name, blob) {
  const link = h("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const downloader =
  (file) =>
  async ({ currentTarget: button }) => {
    button.disabled = true;
    notice(words.wait);
    try {
      const [response, day] = [await fetch(file), new Date().toLocaleDateString("sv")]; // 2030-12-31
      if (response.ok) download(`pi-table-${day}-${file}`, await response.blob());
      notice(response.ok ? "" : await response.text());
    } catch {
      notice(words.offline);
    } finally {
      button.disabled = false;
    }
  };

export function onSubmit(action) {
  return (event) => {
    event.preventDefault();
    action(new FormData(event.target), event.target);
  };
}
