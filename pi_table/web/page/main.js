// Shows each view that the kiosk sends. The page keeps no state of the game's.

import { byId, h, render, words } from "./dom.js";
import { showJoin } from "./join.js";
import { follow, setShownRevision, ignoreTapsBriefly } from "./kiosk.js";
import { panel } from "./panel.js";
import { showSeats } from "./seats.js";
import { showSettings } from "./settings.js";
import { showEnded, showTable, showTumble } from "./table.js";

let latest,
  landing,
  tab = "table";

function receive(view) {
  const { tumble } = view.table;
  if (latest && tumble && tumble.at !== latest.table.tumble?.at) {
    showTumble(tumble);
    byId("turn").inert = true;
    clearTimeout(landing);
    landing = setTimeout(land, 1000 * tumble.seconds);
  }
  latest = view;
  if (!landing) draw();
}

function land() {
  landing = null;
  byId("turn").inert = false;
  render(byId("felt"), null);
  draw();
}

function draw() {
  document.documentElement.lang = words.language;
  setShownRevision(latest);
  showTable(latest);
  showJoin(latest.join);
  showSeats(latest.host);
  showSettings(latest.host);
  for (const name of ["turn", "prompt", "menu"]) {
    const isNew = render(byId(name), latest.panels[name], (page) => panel(name, page, showTab));
    if (isNew && byId(name).offsetHeight) ignoreTapsBriefly();
  }
  showTab(latest.host ? tab : "table");
  // So that someone who cannot see need not search for the button.
  if (document.activeElement === document.body) {
    byId("turn").querySelector("button")?.focus({ preventScroll: true });
  }
}

function showTab(name) {
  if (name && name !== tab) scrollTo(0, 0);
  tab = name || tab;
  for (const each of document.querySelectorAll(".tab")) each.hidden = each.id !== tab;
  const isWanted = Boolean(latest?.panels.turn || latest?.panels.prompt?.title);
  render(byId("tabs"), latest?.host && [tab, isWanted], () =>
    Object.entries(words.tabs).map(([each, label]) =>
      h(
        each === "table" && isWanted ? "button.wanted" : "button",
        { "data-key": each, "aria-current": each === tab && "page", onclick: () => showTab(each) },
        label,
      ),
    ),
  );
}

follow(receive).then(() => {
  clearTimeout(landing);
  showTab("table");
  showEnded();
});
