// The host's forms for the kiosk's Wi-Fi and its clock.

import { h, notice, onSubmit, words } from "./dom.js";
import { sendRequest } from "./kiosk.js";

export function wifiForm({ lines, networks, isWanted }) {
  const typed = { type: "text", autocapitalize: "off", autocomplete: "off", autocorrect: "off", spellcheck: "false" };
  const field = (name, label, more) =>
    h("label", {}, label, h("input", { ...typed, ...more, name, "data-key": `wifi ${name}` }));
  const choice = (name) =>
    h("button.row", { type: "button", onclick: (event) => choose(event, name) }, h("bdi", {}, name));
  return h(
    "details.card",
    { "data-key": "wifi", open: isWanted && "" },
    h("summary", {}, words.wifi),
    h(
      "form.buttons",
      { onsubmit: onSubmit(join) },
      h("div", { role: "status" }, lines.map((line) => h("p", {}, line))),
      networks.map(choice),
      field("network", words.network, { required: "" }),
      field("password", words.password),
      h("small", {}, words.joinWifiHelp),
      h("button.main", {}, words.joinWifi),
    ),
  );
}

function choose({ currentTarget: { form } }, name) {
  form.elements.network.value = name;
  form.elements.password.focus();
}

async function join(fields) {
  const [name, password] = [fields.get("network"), fields.get("password")];
  if ((await sendRequest({ do: "JoinWifi", name, password })).done) notice(words.wait);
}

export function clockOffer(lines) {
  return h(
    "section.card.buttons",
    {},
    lines.map((line) => h("p", {}, line)),
    h("button.row", { onclick: setClock }, words.setClock),
  );
}

async function setClock() {
  const [unix, zone] = [Math.round(Date.now() / 1000), Intl.DateTimeFormat().resolvedOptions().timeZone];
  if ((await sendRequest({ do: "SetClock", unix, zone })).done) notice(words.wait);
}
