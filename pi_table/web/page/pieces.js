// Dice, name plates and lists, as on the kiosk.

import { h, onSubmit, words } from "./dom.js";
import { sendRequest } from "./kiosk.js";

const SEAT_COLOURS = 12;
const MARKS = { dot: "●", wild: "W" };

export const colourOf = (colour) => (colour == null ? "plain" : `colour-${colour % SEAT_COLOURS}`);

export const plate = (name, colour) => h(`bdi.plate.${colourOf(colour)}`, {}, name);

export const spoken = (faces) => faces.map((face) => words.faces[face] ?? face).join(", ");

export function dice(faces) {
  const each = (face) => h("span.die", { "data-face": face }, MARKS[face] ?? face);
  return faces?.length > 0
    ? h("span.dice", { role: "img", "aria-label": spoken(faces) }, faces.map(each))
    : null;
}

export const section = (heading, ...children) =>
  h("section.card", {}, heading && h("h2", {}, heading), children);

// Without a guest, it is for this phone's own.
export function sayAsForm(text, guest = "") {
  const field = { type: "text", name: "text", value: text, "data-key": `say ${guest}` };
  return h(
    "form.inline",
    { onsubmit: onSubmit((fields) => sendRequest({ do: "SayAs", text: fields.get("text"), guest })) },
    h("label.grow", {}, words.sayAs, h("small", {}, words.sayAsHelp), h("input", field)),
    h("button.row", { "data-key": `keep ${guest}` }, words.keep),
  );
}

export function renameForm(name, guest) {
  const field = { type: "text", name: "name", value: name, required: "", "data-key": `name ${guest}` };
  const rename = (fields) => sendRequest({ do: "RenameGuest", guest, name: fields.get("name") });
  return h(
    "form.inline",
    { onsubmit: onSubmit(rename) },
    h("label.grow", {}, words.name, h("input", field)),
    h("button.row", { "data-key": `rename ${guest}` }, words.rename),
  );
}

export function column({ heading, rows, whenEmpty }) {
  const line = (row) =>
    h(
      "li",
      {},
      h(`span.spot.${colourOf(row.colour)}`),
      h("bdi.grow", {}, row.label),
      h("span", {}, row.value),
      row.note && h(row.note.startsWith("+") ? "span.good" : "span.muted", {}, row.note),
      dice(row.faces),
    );
  return section(heading, rows.length ? h("ul", {}, rows.map(line)) : h("p.muted", {}, whenEmpty));
}
