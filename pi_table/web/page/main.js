// Shows each view that the kiosk sends. The page keeps no state of the game's.

import { byId, h, notice, render, words } from "./dom.js";
import { showJoin } from "./join.js";
import { follow, setShownRevision, ignoreTapsBriefly } from "./kiosk.js";
import { panel } from "./panel.js";
import { showSeats } from "./seats.js";
import { showSettings } from "./settings.js";
import { showEnded, showTable, showTumble } from "./table.js";

let latest,
  landing,
  tab = "table";
const shownTitles = {};

function receive(view) {
  const { tumble } = view.table;
  if (latest && tumble && tumble.at !== latest.table.tumble?.at) {
    showTumble(tumble);
    byId("turn").classList.add("waiting");
    clearTimeout(landing);
    landing = setTimeout(land, 1000 * tumble.seconds);
  }
  latest = view;
  showSeats(view.host, showTab);
  showSettings(view.host, showTab);
  if (!landing) draw();
}

function land() {
  landing = null;
  byId("turn").classList.remove("waiting");
  render(byId("felt"), null);
  draw();
}

function draw() {
  document.documentElement.lang = words.language;
  setShownRevision(latest);
  showTable(latest);
  showJoin(latest.join);
  for (const name of ["turn", "prompt", "menu"]) showPanel(name, latest.panels[name]);
  showTab(latest.host ? tab : "table");
  // So that someone who cannot see need not search for the button.
  if (document.activeElement === document.body) {
    byId("turn").querySelector(".buttons > :last-child")?.focus({ preventScroll: true });
  }
}

function showPanel(name, page) {
  const place = byId(name);
  place.classList.toggle("titled", Boolean(page?.title));
  const isNew = render(place, page, () => panel(name, page, showTab));
  if (isNew && place.offsetHeight) {
    ignoreTapsBriefly();
    if (page.title && page.title !== shownTitles[name]) scrollTo(0, 0);
  }
  shownTitles[name] = page?.title;
}

function showTab(name) {
  if (name && name !== tab) scrollTo(0, 0);
  tab = name || tab;
  for (const each of document.querySelectorAll(".tab")) each.hidden = each.id !== tab;
  document.body.classList.toggle("has-tabs", Boolean(latest?.host));
  const isWanted = {
    table: Boolean(latest?.panels.turn || latest?.panels.prompt?.title),
    settings: Boolean(latest?.host?.clock.length),
  };
  render(byId("tabs"), latest?.host && [tab, isWanted], () =>
    Object.entries(words.tabs).map(([each, label]) =>
      h(
        isWanted[each] ? "button.wanted" : "button",
        { "data-key": each, "aria-current": each === tab && "page", onclick: () => showTab(each) },
        label,
      ),
    ),
  );
}

// One entry in the browser's history turns its Back gesture into ours.
function catchBack() {
  if (!history.state) history.pushState({}, "");
}

function goBack() {
  const button = byId(tab).querySelector("[data-back]");
  if (!button && tab === "table") return notice(words.leave);
  catchBack();
  return button ? button.click() : showTab("table");
}

async function start() {
  document.body.dataset.started = "";
  history.scrollRestoration = "manual";
  addEventListener("click", catchBack); // browsers skip an entry that no tap has made
  addEventListener("popstate", goBack);
  await follow(receive);
  clearTimeout(landing);
  latest = null;
  showTab("table");
  showEnded();
}

if (Element.prototype.replaceChildren && window.ReadableStream && CSS.supports("inset", "0")) start();
