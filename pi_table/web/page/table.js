// What every guest sees: their turn, their chips, the table and the evening.

import { byId, download, h, withName, render, words } from "./dom.js";
import { sendRequest } from "./kiosk.js";
import { colourOf, column, dice, plate, renameForm, sayAsForm, section, spoken } from "./pieces.js";

const MOST_CHIPS_DRAWN = 8;

export function showTable({ me, table, owing, results, join, host, approval, sayAs, panels }) {
  document.body.dataset.mood = me?.mood ?? "";
  document.title = me?.mood === "turn" ? me.status : words.title;
  const isAsking = render(byId("approval"), approval, (number) =>
    h("section.card.approval", { role: "alert" }, h("p", {}, words.approval), h("strong", {}, number)),
  );
  if (isAsking && approval) scrollTo(0, 0);
  // The first line says whose turn it is, or asks what this phone's own panel asks.
  const headline = table.headline.slice(me?.mood === "turn" || panels.prompt?.title === table.headline[0] ? 1 : 0);
  render(byId("status"), me && [me.name, me.colour, me.status, me.detail, ...headline], status);
  byId("owing").classList.toggle("first", !table.isOn || !me);
  render(byId("owing"), owing.length > 0 && owing, (lines) =>
    h(
      "section.card.owing",
      {},
      lines.map((line) => h("p", {}, line)),
    ),
  );
  render(byId("felt"), me?.holds && [me, table.pot, table.last, table.announcement, table.news], felt);
  render(byId("rolls"), table.rolls.length > 0 && table.rolls, rolls);
  render(byId("everyone"), table.seats.length > 0 && table, everyone);
  render(byId("results"), results.length > 0 && [results, owing], tonight);
  render(byId("more"), [!join, !host, sayAs, me?.name], ([isSeated, isGuest]) => [
    isSeated && section(null, renameForm(me.name, me.guest), sayAsForm(sayAs)),
    isSeated && h("button.quiet", { onclick: () => sendRequest({ do: "SignOut" }) }, words.signOut),
    isGuest && h("button.quiet", { onclick: askToHost }, words.askToHost),
  ]);
  announce(me, table);
}

// While virtual dice tumble on the kiosk, the phone gives nothing away.
export function showTumble({ name, dice: count }) {
  const blanks = h(
    "span.dice.tumbling",
    {},
    Array.from({ length: count }, () => h("span.die")),
  );
  const last = byId("felt").querySelector(".last");
  last?.replaceChildren(blanks, h("p", {}, withName(words.rolling, name)));
}

export function showEnded() {
  document.body.dataset.mood = "";
  for (const part of document.querySelectorAll("#approval, #tabs, #table > :not(#results, #owing)")) {
    part.replaceChildren();
  }
  byId("status").append(h("h1", { role: "alert" }, words.ended ?? "…"));
  byId("connection").textContent = "";
}

async function askToHost() {
  if ((await sendRequest({ do: "AskToHost" })).done) scrollTo(0, 0);
}

const status = ([name, colour, headline, ...lines]) =>
  h(
    "header",
    {},
    plate(name, colour),
    h("h1", {}, headline),
    lines.map((each) => each && h("p", {}, each)),
  );

function felt([me, pot, last, announcement, news]) {
  const pile = (count) =>
    h(
      "span.pile",
      {},
      Array.from({ length: Math.min(count, MOST_CHIPS_DRAWN) }, () => h("i")),
    );
  const figure = (title, count, note) =>
    h(
      "p.figure",
      {},
      h("small", {}, title),
      h("strong", {}, pile(count), count),
      h("span", {}, note),
    );
  const neighbour = (seat, side) =>
    h(
      "p.neighbour",
      {},
      h("small", {}, [words.left, words.right][side]),
      h(`span.plate.${colourOf(seat.colour)}`, {}, h("bdi", {}, seat.name), h("b", {}, seat.count)),
    );
  return h(
    "section.felt",
    {},
    h(
      "div.pair",
      {},
      figure(words.you, me.count, me.note),
      pot && figure(pot.title, pot.count, pot.note),
    ),
    pot &&
      h(
        "div.last",
        {},
        last && dice(last[1]),
        h("p", {}, announcement || (last && [last[0], last[2]].filter(Boolean).join(": "))),
        news.map((each) => h("p.news", {}, each)),
      ),
    me.neighbours && h("div.pair", {}, me.neighbours.map(neighbour)),
  );
}

function rolls(latest) {
  const line = ([name, colour, faces, what]) =>
    h(
      "li",
      {},
      h(`span.spot.${colourOf(colour)}`),
      h("span.grow", {}, h("bdi", {}, name), h("small", {}, what)),
      dice(faces),
    );
  return section(words.rolls, h("ol", {}, latest.map(line)));
}

function everyone({ title, about, seats, roller }) {
  const line = ([name, colour, count, note], seat) =>
    h(
      "li",
      { "aria-current": seat === roller && "true" },
      h(`span.spot.${colourOf(colour)}`),
      h("bdi.grow", {}, name),
      h("span.muted", {}, note.replace("\n", " · ")),
      h("b", {}, count),
    );
  return section(
    words.everyone,
    h("ol", {}, seats.map(line)),
    h("p.muted", {}, [title, about].filter(Boolean).join(" · ")),
  );
}

function tonight([columns, owing]) {
  const save = () => {
    const row = (each) => [each.label, each.value, each.note].filter(Boolean).join("  ");
    const part = (each) => [
      each.heading,
      ...(each.rows.length ? each.rows.map(row) : [each.whenEmpty]),
    ];
    const parts = [[words.title, new Date().toLocaleDateString()], owing, ...columns.map(part)];
    const text = parts
      .filter((lines) => lines.length)
      .map((lines) => lines.join("\n"))
      .join("\n\n");
    // The byte-order mark tells a phone's viewer how accented names are encoded.
    download("pi-table.txt", new Blob(["\ufeff", text, "\n"], { type: "text/plain" }));
  };
  return [columns.map(column), h("button.row", { onclick: save, "data-key": "save" }, words.save)];
}

let lastMood;

// For a screen reader, and for a phone in a pocket.
function announce(me, { rolls: [last], announcement }) {
  const roll = last && `${last[0]}: ${spoken(last[2])}. ${last[3]}.`;
  const isMine = me?.mood === "turn";
  const news = [announcement || roll, me?.holds, !isMine && me?.status];
  render(byId("news"), news, (parts) => parts.filter(Boolean).join(" "));
  render(byId("call"), isMine && [roll, me.status, me.detail], (parts) =>
    parts.filter(Boolean).join(" "),
  );
  if ((isMine || me?.mood === "drink") && me.mood !== lastMood) {
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.([200, 100, 200]);
    if (!byId("table").hidden && !document.activeElement.matches("input")) scrollTo(0, 0);
  }
  lastMood = me?.mood;
}
