// The host's list of seats. A seat is dragged by its handle, or moved with its buttons.

import { byId, h, withName, render, onSubmit, words } from "./dom.js";
import { sendRequest } from "./kiosk.js";
import { colourOf, renameForm, sayAsForm } from "./pieces.js";

const SCROLLING_EDGE = 90; // pixels

let latest, showTab, isDragging;

export function showSeats(host, onTab = showTab) {
  [latest, showTab] = [host, onTab];
  if (!isDragging) render(byId("seats"), host && [host.about, host.seats], list);
}

function list([about, seats]) {
  const add = async (fields) => {
    const name = fields.get("name");
    const { done } = await sendRequest({ do: "AddSeat", name });
    if (done && byId("new-name").value === name) byId("new-name").value = "";
  };
  const field = { type: "text", name: "name", required: "", id: "new-name", "data-key": "new" };
  const movable = seats.filter((each) => !each.hasLeft).length;
  return [
    h("h1", {}, words.tabs.seats),
    h("p.muted", {}, words.dragHelp, " ", about),
    h(
      "ol.seats",
      {},
      seats.map((seat, place) => row(seat, place, movable)),
    ),
    h(
      "form.card.inline",
      { onsubmit: onSubmit(add) },
      h("label.grow", {}, words.addPlayer, h("input", field)),
      h("button.row", {}, words.add),
    ),
  ];
}

function row(seat, place, movable) {
  const { guest, name } = seat;
  const button = (label, request, isOffered = true) =>
    isOffered &&
    h(
      "button.row",
      {
        "data-key": `${label} ${guest}`,
        onclick: async () => showTab((await sendRequest({ ...request, guest })).tab),
      },
      label,
    );
  const changes = [
    renameForm(name, guest),
    sayAsForm(seat.sayAs, guest),
    button(words.earlier, { do: "MoveSeat", seat: place - 1 }, place > 0),
    button(words.later, { do: "MoveSeat", seat: place + 1 }, place < movable - 1),
    button(words.away, { do: "MarkAway" }, seat.isPlaying),
  ];
  return h(
    "li.card",
    {},
    h(
      "details.grow",
      { "data-key": `seat ${guest}` },
      h(
        "summary",
        { "data-key": `open ${guest}`, "aria-label": withName(words.edit, name) },
        h(`span.spot.${colourOf(seat.colour)}`),
        h("bdi.grow", {}, name),
        h("span.muted", {}, seat.note),
      ),
      h(
        "div.buttons",
        {},
        !seat.hasLeft && changes,
        button(words.back, { do: "ReturnToSeat" }, seat.canReturn),
        button(seat.isPlaying ? words.goesHome : words.remove, { do: "RemoveSeat" }),
        button(words.unlink, { do: "SignOutGuest" }, seat.onPhone),
      ),
    ),
    !seat.hasLeft &&
      h(
        "span.handle",
        { "aria-hidden": "true", onpointerdown: (event) => drag(event, guest) },
        "≡",
      ),
  );
}

// The seat follows the finger by a transform, since moving it in the page would lose the touch.
function drag(start, guest) {
  const handle = start.currentTarget;
  const item = handle.parentElement;
  const items = [...item.parentElement.children];
  const middles = items.map((each) => each.offsetTop + each.offsetHeight / 2);
  const from = items.indexOf(item);
  let to = from;
  isDragging = true;
  item.classList.add("dragged");
  handle.setPointerCapture(start.pointerId);
  handle.onpointermove = ({ pageY, clientY }) => {
    const moved = pageY - start.pageY;
    const gaps = middles.map((middle) => Math.abs(middles[from] + moved - middle));
    to = gaps.indexOf(Math.min(...gaps));
    items.forEach((each, place) => {
      const givesWay = (place >= to && place < from) - (place <= to && place > from);
      each.style.transform = `translateY(${each === item ? moved : givesWay * item.offsetHeight}px)`;
    });
    scrollBy(0, 12 * ((clientY > innerHeight - SCROLLING_EDGE) - (clientY < SCROLLING_EDGE / 2)));
  };
  handle.onpointerup = handle.onpointercancel = async ({ type }) => {
    handle.onpointermove = handle.onpointerup = handle.onpointercancel = null;
    if (type === "pointerup" && to !== from) await sendRequest({ do: "MoveSeat", guest, seat: to });
    for (const each of items) each.style.transform = "";
    item.classList.remove("dragged");
    isDragging = false;
    showSeats(latest);
  };
}
