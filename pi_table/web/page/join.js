// The form for taking a seat. Others join while it is being filled in, so only its lists change.

import { byId, h, withName, render, onSubmit, words } from "./dom.js";
import { sendRequest } from "./kiosk.js";
import { colourOf } from "./pieces.js";

export function showJoin(join) {
  render(byId("join"), join && { name: join.name }, () => form(join));
  if (!join) return;
  render(byId("free-seats"), join.seats, freeSeats);
  offerColours(join.colours);
  const place = byId("place");
  const chosen = place.selectedOptions[0]?.value;
  if (render(place, join.seats, places) && chosen !== undefined) {
    place.value = chosen;
    if (place.selectedIndex < 0) place.prepend(new Option(words.placeGone, "", true, true));
  }
  tryStableLink(join);
}

let hasTried;

// A cookie belongs to one address, so a new phone moves to the kiosk's name if it can find it.
function tryStableLink({ stableLink, name }) {
  if (hasTried || !stableLink || name || new URL(stableLink).host === location.host) return;
  hasTried = true;
  const icon = new Image();
  icon.onload = () => byId("join").querySelector("[name=name]")?.value === "" && location.replace(stableLink);
  icon.src = `${stableLink}icon.svg`;
}

function form(join) {
  const radio = (group, value, label, look, checked) =>
    h(
      `label.swatch.${look}`,
      {},
      h("input", { type: "radio", name: group, value, checked, "aria-label": label }),
      h("span", { "aria-hidden": "true" }, group === "emoji" ? value || "–" : "✓"),
    );
  const choices = (legend, radios) =>
    h("fieldset", {}, h("legend", {}, legend), h("div.swatches", {}, radios));
  const name = { type: "text", name: "name", value: join.name, required: "" };
  return [
    h("h1", {}, join.name ? withName(words.welcomeBack, join.name) : words.takeSeat),
    h("div", { id: "free-seats" }),
    h(
      "form.card",
      { onsubmit: onSubmit((fields) => send(fields, false)), oninput: () => showQuestion(null) },
      h("label", {}, words.yourName, h("input", { ...name, autocomplete: "given-name" })),
      choices(
        words.colour,
        join.colours.map(([label], colour) => radio("colour", colour, label, colourOf(colour))),
      ),
      choices(
        words.emoji,
        ["", ...join.emojis].map((each) =>
          radio("emoji", each, each || words.none, "plain", each === join.emoji),
        ),
      ),
      h("label", {}, words.where, h("select", { id: "place", name: "place", required: "" })),
      h("div", { id: "question", role: "alert" }),
      h("button.main", {}, words.join),
    ),
  ];
}

async function send(fields, isRegular) {
  const [place, guest] = JSON.parse(fields.get("place"));
  const colour = fields.has("colour") ? Number(fields.get("colour")) : null;
  const [name, emoji] = [fields.get("name"), fields.get("emoji")];
  const request = { do: "Join", name, colour, emoji, place, guest, is_regular: isRegular };
  const { question, done } = await sendRequest(request);
  if (done) scrollTo(0, 0);
  else showQuestion(question, () => send(fields, true));
}

function showQuestion(question, onclick) {
  const place = byId("question");
  const draw = () => [
    h("p", {}, question),
    h("button.row", { type: "button", onclick }, words.thatIsMe),
  ];
  if (place && render(place, question, draw) && question) place.scrollIntoView({ block: "center" });
}

function offerColours(colours) {
  byId("join")
    .querySelectorAll("[name=colour]")
    .forEach((radio, colour) => {
      radio.disabled = colours[colour][1];
      if (radio.disabled) radio.checked = false;
    });
}

function places(seats) {
  const option = (place, seat, sentence) =>
    h("option", { value: JSON.stringify([place, seat.guest]) }, withName(sentence, seat.name));
  return [
    option("anywhere", { guest: "" }, words.anywhere),
    seats
      .filter((each) => each.nameless && !each.computer && !each.taken)
      .map((each) => option("seat of", each, words.seatOf)),
    seats.map((each) => option("left of", each, words.leftOf)),
    seats.map((each) => option("right of", each, words.rightOf)),
  ];
}

async function claimSeat(guest) {
  if ((await sendRequest({ do: "Join", place: "seat of", guest })).done) scrollTo(0, 0);
}

function freeSeats(seats) {
  const claim = ({ guest, name, colour }) =>
    h(
      `button.plate.${colourOf(colour)}`,
      { "data-key": guest, onclick: () => claimSeat(guest) },
      h("bdi", {}, name),
    );
  const free = seats.filter((each) => !each.computer && !each.taken && !each.nameless);
  const taken = seats.filter((each) => each.taken);
  return [
    free.length > 0 &&
      h("section.card", {}, h("h2", {}, words.alreadySeated), h("div.plates", {}, free.map(claim))),
    taken.length > 0 &&
      h(
        "details",
        { "data-key": "taken" },
        h("summary.muted", {}, words.otherPhone),
        h("div.plates", {}, taken.map(claim)),
      ),
  ];
}
