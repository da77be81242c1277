// A page from the kiosk's own menus and questions: words, perhaps a picture, and buttons.

import { downloader, h, words } from "./dom.js";
import { sendRequest } from "./kiosk.js";
import { column, dice } from "./pieces.js";

const LIVE_MS = 250;

export function panel(name, page, showTab) {
  const press = async (row) => showTab((await sendRequest({ do: "PressButton", panel: name, row })).tab);
  const button = (each, row) =>
    h(
      each.main ? "button.main" : "button.row",
      {
        "data-key": `${page.title} ${each.label}`,
        "data-back": each.isBack && "",
        "aria-pressed": each.chosen === null ? null : String(each.chosen),
        onclick: each.download ? downloader(each.download) : () => press(row),
      },
      h("span.grow", {}, h("bdi", {}, each.label), each.help && h("small", {}, each.help)),
      each.value && h("span.value", {}, each.value),
      dice(each.faces),
    );
  const buttons = page.buttons.map(button);
  const bets = buttons.filter((each) => each.hasAttribute("aria-pressed"));
  const others = buttons.filter((each) => !bets.includes(each));
  return h(
    "section.panel",
    { tabindex: -1, "aria-label": page.title || null },
    page.title && h(name === "menu" ? "h1" : "h2", {}, page.title),
    page.detail && h("p.muted", {}, page.detail),
    page.picture && picture(name, page.picture),
    page.faces.length > 0 && h("p.large", {}, dice(page.faces)),
    page.lines.map((line) => line && h("p", {}, line)),
    page.columns.map(column),
    h("div.buttons", {}, bets.length > 0 && h("div.bets", {}, bets), others),
  );
}

function picture(panelName, { name, marks, region }) {
  const live = !name;
  const address = () => `picture/${panelName}?${live ? Date.now() : name}`;
  const image = h("img", { src: address(), alt: words.picture });
  const frame = h("div.picture", {}, image);
  const renew = () => {
    if (!image.isConnected) return;
    if (document.hidden || image.closest("[hidden]")) setTimeout(renew, LIVE_MS);
    else image.src = address();
  };
  image.onload = image.onerror = (event) => {
    frame.classList.toggle("missing", event.type === "error");
    if (live) setTimeout(renew, LIVE_MS);
  };
  for (const { x, y, size, doubt } of marks) {
    frame.append(
      placed(doubt ? "span.mark.doubt" : "span.mark", { left: x, top: y, width: 2 * size }),
    );
  }
  if (region) {
    const [left, top, right, bottom] = region;
    frame.append(placed("span.region", { left, top, width: right - left, height: bottom - top }));
  }
  return frame;
}

function placed(selector, shares) {
  const element = h(selector);
  for (const [side, share] of Object.entries(shares)) element.style[side] = `${100 * share}%`;
  return element;
}
