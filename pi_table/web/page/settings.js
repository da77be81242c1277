// The host's form for every setting.

import { byId, downloader, h, notice, render, onSubmit, words } from "./dom.js";
import { sendRequest } from "./kiosk.js";
import { clockOffer, wifiForm } from "./wifi.js";

export function showSettings(host, showTab) {
  byId("backup-file").onchange = ({ target }) => upload(target, showTab);
  const shown = host && [host.settings, host.wifi, host.clock, host.version];
  render(byId("settings"), shown, ([groups, wifi, clock, version]) => [
    h("h1", {}, words.tabs.settings),
    clock.length > 0 && clockOffer(clock),
    wifi && wifiForm(wifi),
    groups.map(([heading, settings]) =>
      h("details.card", { "data-key": heading }, h("summary", {}, heading), settings.map(field)),
    ),
    h(
      "div.buttons",
      {},
      h("button.row", { onclick: downloader("history.csv") }, words.history),
      h("button.row", { onclick: downloader("backup.zip") }, words.backUp),
      h("button.row", { onclick: () => byId("backup-file").click() }, words.restore),
    ),
    h("p.muted", {}, version),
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

// The kiosk checks the file, and then asks in the menu whether to restore it.
async function upload(input, showTab) {
  const [body, headers] = [input.files[0], { "Content-Type": "application/zip" }];
  if (!body) return;
  notice(words.wait);
  try {
    const response = await fetch("backup.zip", { method: "POST", headers, body });
    const text = await response.text();
    notice(response.ok ? "" : text);
    if (response.ok) showTab(text);
  } catch {
    notice(words.offline);
  } finally {
    input.value = "";
  }
}
