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

const present = (children) => children.flat(Infinity).filter((each) => each || each === 0);

const drawn = new WeakMap();

// Redraws only if the data has changed. Keeps the focus, open folds and what has been typed.
export function render(place, data, draw) {
  const json = JSON.stringify(data ?? null);
  if (drawn.get(place) === json) return false;
  drawn.set(place, json);
  const focused = place.contains(document.activeElement) ? document.activeElement : null;
  const before = keyed(place);
  place.replaceChildren(...present([data && draw(data)]));
  const after = keyed(place);
  for (const [key, element] of after) {
    const old = before.get(key);
    if (old?.open) element.open = true;
    const isTyped = old?.matches("[type=text], textarea") && old.value !== old.defaultValue;
    if (isTyped && old.defaultValue === element.defaultValue) element.value = old.value;
  }
  if (focused) (after.get(focused.dataset.key) ?? place.querySelector("[tabindex]"))?.focus();
  return true;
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

export function onSubmit(action) {
  return (event) => {
    event.preventDefault();
    action(new FormData(event.target), event.target);
  };
}
