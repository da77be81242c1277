// The host's form for every setting.

import { byId, download, h, notice, render, onSubmit, words } from "./dom.js";
import { sendRequest } from "./kiosk.js";

export function showSettings(host) {
  render(byId("settings"), host?.settings, (groups) => [
    h("h1", {}, words.tabs.settings),
    groups.map(([heading, settings]) =>
      h("details.card", { "data-key": heading }, h("summary", {}, heading), settings.map(field)),
    ),
    h("button.row", { onclick: history }, words.history),
  ]);
}

function field({ key, title, about, text, isSwitch, hasLines, values }) {
  const change = async (typed, form) => {
    if ((await sendRequest({ do: "ChangeSetting", key, text: typed })).done) notice(words.saved);
    else if (isSwitch || values.length) form.reset();
  };
  const common = { name: "value", "data-key": key };
  const onchange = ({ target }) =>
    change(String(isSwitch ? target.checked : target.value), target.form);
  const option = ([value, label]) => h("option", { value, selected: value === text }, label);
  const caption = h("span.grow", {}, title, about && h("small", {}, about));
  if (isSwitch) {
    const box = { ...common, type: "checkbox", role: "switch", checked: text === "true", onchange };
    return h("form", {}, h("label.inline", {}, caption, h("input", box)));
  }
  if (values.length) {
    return h(
      "form",
      {},
      h("label", {}, caption, h("select", { ...common, onchange }, values.map(option))),
    );
  }
  const typed = hasLines
    ? h("textarea", { ...common, rows: 4 }, text)
    : h("input", { ...common, type: "text", value: text, autocapitalize: "off" });
  return h(
    "form.inline",
    { onsubmit: onSubmit((fields, form) => change(fields.get("value"), form)) },
    h("label.grow", {}, caption, typed),
    h(
      "button.row",
      { "data-key": `save ${key}`, "aria-label": `${words.keep}: ${title}` },
      words.keep,
    ),
  );
}

async function history({ currentTarget: button }) {
  button.disabled = true;
  try {
    const response = await fetch("history.csv");
    if (response.ok) download("pi-table-history.csv", await response.blob());
    else notice(await response.text());
  } catch {
    notice(words.offline);
  } finally {
    button.disabled = false;
  }
}
