/* The list of loops, the choice of a loop and of a view, and the keys. */
/* global byId, data, element, reveal, lightLines, badges, showLoop, showView */
"use strict";

const entries = [];
const tabs = [...byId("tabs").children];
const state = { listed: entries, chosen: null, shown: null, view: "graph", key: null, sign: 1 };

/* ---- Choosing ---- */

/* Another loop may have been chosen by the time that this one's unit is at hand. */
function show() {
  const entry = state.chosen;

  byId("detail").setAttribute("aria-busy", true);
  data(`unit-${entry.block}`).then((owner) => {
    if (entry !== state.chosen) return;
    entry.owner = owner;
    if (entry !== state.shown) showLoop(entry);
    state.shown = entry;
    showView(entry, state.view);
    byId("detail").removeAttribute("aria-busy");
  });
}

/* The address names the loop and the view, so that a link can. */
function chooseView(name) {
  state.view = name;
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab.dataset.view === name);
    tab.tabIndex = tab.dataset.view === name ? 0 : -1;
  }
  history.replaceState(null, "", `#${state.chosen.number}/${name}`);
  show();
}

function choose(entry) {
  const inList = byId("loops").tBodies[0].contains(document.activeElement);

  for (const [loop, chosen] of [
    [state.chosen || entry, false],
    [entry, true],
  ]) {
    loop.row.setAttribute("aria-selected", chosen);
    loop.row.tabIndex = chosen ? 0 : -1;
  }
  state.chosen = entry;
  if (inList) entry.row.focus({ preventScroll: true });
  reveal(byId("loops").parentNode, entry.row, false);
  chooseView(state.view);
}

function move(by) {
  const place = state.listed.indexOf(state.chosen) + by;

  if (state.listed.length > 0)
    choose(state.listed[Math.max(0, Math.min(state.listed.length - 1, place))]);
}

function followAddress() {
  const [number, view] = location.hash.slice(1).split("/");

  if (tabs.some((tab) => tab.dataset.view === view)) state.view = view;
  choose(entries[parseInt(number, 10)] || entries[0]);
}

/* ---- The list ---- */

function rowOf(entry) {
  return element(
    "tr",
    { title: `${entry.file}: ${entry.reason}`, click: () => choose(entry) },
    element("td", {}, entry.unit),
    element("td", {}, entry.file.split("/").pop()),
    element("td", {}, `${entry.line}`),
    element("td", {}, " ".repeat(entry.depth - 1) + entry.title.replace(/^DO (?!WHILE)/, "")),
    element("td", {}, badges(entry.verdict, true))
  );
}

function list() {
  const words = byId("search").value.toLowerCase().split(" ");
  const verdict = byId("verdict").value;
  const { key, sign } = state;
  const rows = document.createDocumentFragment();

  state.listed = entries.filter(
    (entry) => entry.verdict.includes(verdict) && words.every((word) => entry.words.includes(word))
  );
  if (key) state.listed.sort((a, b) => sign * ((a[key] > b[key]) - (a[key] < b[key])));
  byId("loops").tBodies[0].replaceChildren();
  for (const entry of state.listed) rows.append(entry.row);
  byId("loops").tBodies[0].append(rows);
  byId("none").hidden = state.listed.length > 0;
  if (state.chosen && !state.listed.includes(state.chosen)) move(0);
}

function sortBy(button) {
  state.sign = state.key === button.dataset.key ? -state.sign : 1;
  state.key = button.dataset.key;
  for (const heading of button.closest("tr").children) heading.removeAttribute("aria-sort");
  button.parentNode.setAttribute("aria-sort", state.sign > 0 ? "ascending" : "descending");
  list();
}

/* ---- Keys ---- */

function actionFor({ key, target }) {
  const inList = {
    ArrowDown: 1,
    ArrowUp: -1,
    PageDown: 15,
    PageUp: -15,
    End: Infinity,
    Home: -Infinity,
  };
  const inTabs = { ArrowRight: 1, ArrowLeft: tabs.length - 1 };

  if (target === byId("search")) {
    return key === "ArrowDown" || key === "Enter" ? () => state.chosen.row.focus() : null;
  }
  if (target.closest("#loops tbody") && key in inList) return () => move(inList[key]);
  if (tabs.includes(target) && key in inTabs) {
    const tab = tabs[(tabs.indexOf(target) + inTabs[key]) % tabs.length];

    return () => {
      tab.focus();
      tab.click();
    };
  }
  if (target === byId("verdict")) return null;
  if (key === "j" || key === "k") return () => move(key === "j" ? 1 : -1);
  if (key === "/") return () => byId("search").focus();
  return tabs[key - 1] ? () => tabs[key - 1].click() : null;
}

function takeKey(event) {
  const action = event.ctrlKey || event.metaKey || event.altKey ? null : actionFor(event);

  if (!action) return;
  event.preventDefault();
  action();
}

/* ---- Starting ---- */

/* Pointing at a line of either language lights its counterparts; a click brings them into sight. */
function linkLines() {
  const numberAt = ({ target }) => (target.closest(".line") || {}).number;

  for (const [pane, other] of [
    ["source", "view"],
    ["view", "source"],
  ].map((ids) => ids.map(byId))) {
    pane.addEventListener(
      "mouseover",
      (event) => event.target.closest(".node") || lightLines(numberAt(event))
    );
    pane.addEventListener("mouseleave", () => lightLines(0));
    pane.addEventListener("click", (event) => {
      const line = numberAt(event) && other.querySelector(`[data-line="${numberAt(event)}"]`);

      if (line) reveal(other, line, false);
    });
  }
}

function showTotals(target) {
  const count = (verdict) => entries.filter((entry) => entry.verdict.includes(verdict)).length;

  byId("title").textContent = document.title;
  byId("totals").textContent =
    `${entries.length} loop${entries.length === 1 ? "" : "s"}: ${count("vector")} in vectors, ` +
    `${count("threads")} on threads, ${count("serial")} serial (--simd ${target})`;
}

function addEntry(entry) {
  const { unit, file, title, reason, transforms, depth } = entry;

  entry.outer = entries[entries.length - 1];
  while (entry.outer && entry.outer.depth >= depth) entry.outer = entry.outer.outer;
  entry.number = entries.length;
  entry.words = [unit, file, title, reason, ...transforms].join(" ").toLowerCase();
  entry.row = rowOf(entry);
  entries.push(entry);
}

function start({ loops, target }) {
  loops.forEach(addEntry);
  showTotals(target);
  list();
  if (entries.length === 0) return;
  byId("loops").classList.toggle(
    "one-file",
    entries.every((entry) => entry.file === entries[0].file)
  );
  byId("detail").hidden = false;
  for (const id of ["search", "verdict"]) byId(id).addEventListener("input", list);
  for (const button of byId("loops").tHead.querySelectorAll("button")) {
    button.addEventListener("click", () => sortBy(button));
  }
  for (const tab of tabs) tab.addEventListener("click", () => chooseView(tab.dataset.view));
  document.addEventListener("keydown", takeKey);
  window.addEventListener("hashchange", followAddress);
  linkLines();
  followAddress();
}

data("index").then(start);
