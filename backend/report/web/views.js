/* The views of one loop: its story, its source, and what the tabs show. */
/* global byId, element, svgElement, note, codeLines, fortranComment, cComment, reveal,
   markPlaces, lightLines, arrow, spaceView */
/* exported badges, showLoop, showView */
"use strict";

const CHARACTER_WIDTH = 7.5; /* in pixels */
const MARGIN_CHARACTERS = 8;

let graphNodes = "statement";

function badges(verdict, brief) {
  return verdict.split(", ").map((name) => {
    const text =
      brief && name !== "serial" ? { vector: "vec", threads: "thr", scan: "scan" }[name] : name;

    return element("span", { class: `badge ${name}`, title: name }, text);
  });
}

/* An entry of the list has its `owner`, the data of its unit, once it has been chosen. */
function loopOf(entry, owner = entry.owner) {
  return owner.loops[entry.number - owner.first];
}

function unpack([kind, exact, flow, from, source, to, sink, direction, distance]) {
  return { kind, exact, flow, from, source, to, sink, direction, distance };
}

function placesOf(dependences) {
  return dependences.map(unpack).flatMap(({ source, sink }) => [
    [...source, "source"],
    [...sink, "sink"],
  ]);
}

/* What the source shows when nothing is pointed at. */
function markObstacle({ path, obstacle }) {
  markPlaces(path.length > 0 || !obstacle ? placesOf(path) : [[...obstacle, "source"]]);
}

/* The listeners that make a thing answer both to the pointer and to the keyboard's focus. */
function pointing(enter, leave) {
  return { mouseenter: enter, focus: enter, mouseleave: leave, blur: leave };
}

/* ---- The story and the source ---- */

function storyOf(entry, { story }) {
  const rows = [["why", entry.reason]];
  const leave = () => markObstacle(story);

  if (entry.transforms.length > 0) rows.push(["by", entry.transforms.join(", ")]);
  if (story.premises.length > 0) {
    rows.push(["if", `${story.premises.join(" and ")}, as tested at run time`]);
  }
  story.sentences.forEach((sentence, index) => {
    const enter = () => markPlaces(placesOf([story.path[index]]));
    const first = story.cycle ? "cycle" : "blocks";

    rows.push([index > 0 ? "then" : first, element("button", pointing(enter, leave), sentence)]);
  });
  if (story.example) rows.push(["example", story.example]);
  if (story.cure) rows.push(["cure", story.cure]);
  return [
    element(
      "h2",
      {},
      element("code", {}, entry.title),
      badges(entry.verdict, false),
      element("small", {}, `${entry.unit}, line ${entry.line}`)
    ),
    element(
      "dl",
      {},
      rows.flatMap(([term, text]) => [element("dt", {}, term), element("dd", {}, text)])
    ),
  ];
}

/* Shades the loop's lines, with the unnumbered ones among them, and scrolls to the first. */
function shade(pane, entry, loop) {
  let first = null;
  let between = null;

  for (const line of pane.querySelectorAll(".line")) {
    line.classList.remove("within");
    if (entry.line <= line.number && line.number <= loop.last) {
      for (const found of [line, ...(between || [])]) found.classList.add("within");
      first = first || line;
      between = [];
    } else if (between) {
      between = line.number || line.text === "}" ? null : [...between, line];
    }
  }
  if (first) reveal(pane, first, true);
}

/* Gives up as much of the loop's indentation as it takes to show the ends of its lines. */
function scrollSideways(pane) {
  const texts = [...pane.querySelectorAll(".within")].map((line) => line.text.trimEnd());
  const longest = Math.max(...texts.map((text) => text.length));
  const excess = (longest + MARGIN_CHARACTERS) * CHARACTER_WIDTH - pane.clientWidth;

  pane.scrollLeft = Math.min(excess, /^[\s\d]*/.exec(texts[0])[0].length * CHARACTER_WIDTH);
}

function showSource(entry, loop) {
  const pane = byId("source");
  const lines = entry.owner.sources[entry.file];

  if (pane.lines !== lines) pane.replaceChildren(codeLines(lines, fortranComment(entry.file)));
  pane.lines = lines;
  byId("path").textContent = entry.file;
  markObstacle(loop.story);
  shade(pane, entry, loop);
  scrollSideways(pane);
}

/* ---- Dependences ---- */

/* It is also the switch for each kind. */
function legend(kinds) {
  const view = byId("view");

  return kinds.map((kind) => {
    const change = () => view.classList.toggle(`without-${kind}`);
    const box = element("input", { type: "checkbox", change });
    const sample = arrow(kind, [0, 6], [30, 6], 0, 1);

    box.checked = !view.classList.contains(`without-${kind}`);
    return element(
      "label",
      { class: kind },
      box,
      svgElement("svg", { width: 30, height: 12 }, sample),
      kind
    );
  });
}

/* Lights these dependences in the graph, the table and the source; none, to stop. */
function lightDependences(loop, numbers) {
  const view = byId("view");

  view.classList.toggle("focused", numbers.length > 0);
  for (const found of view.querySelectorAll(".edge, tbody tr")) {
    found.classList.toggle(
      "lit",
      numbers.some((number) => found.classList.contains(`dep-${number}`))
    );
  }
  if (numbers.length > 0) markPlaces(placesOf(numbers.map((number) => loop.dependences[number])));
  else markObstacle(loop.story);
}

function numbersIn(node, prefix) {
  return [...node.classList]
    .filter((name) => name.startsWith(prefix))
    .map((name) => Number(name.slice(prefix.length)));
}

function listen(node, listeners) {
  for (const [name, listener] of Object.entries(listeners)) node.addEventListener(name, listener);
}

function graphOf(loop) {
  if (loop[graphNodes] === null) {
    return note(
      "This graph is too large to read: choose a loop within, or use `doall deps --format dot`."
    );
  }

  const figure = element("figure", {});
  const source = byId("source");
  const inWords = (number) => {
    const { kind, from, to, direction } = unpack(loop.dependences[number]);

    return `${kind}: ${from} to ${to} ${direction}`;
  };

  figure.innerHTML = loop[graphNodes];

  const picture = figure.firstElementChild;

  /* It may shrink to fit, but not until it cannot be read. */
  picture.style.minWidth = `${0.7 * parseInt(picture.getAttribute("width"), 10)}px`;
  for (const edge of figure.querySelectorAll(".edge")) {
    const enter = () => lightDependences(loop, numbersIn(edge, "dep-"));

    listen(
      edge,
      pointing(enter, () => lightDependences(loop, []))
    );
    edge.append(svgElement("title", {}, numbersIn(edge, "dep-").map(inWords).join("\n")));
  }
  for (const node of figure.querySelectorAll(".node")) {
    const enter = () => {
      lightLines(numbersIn(node, "line-")[0]);
      for (const line of source.querySelectorAll(".lit")) reveal(source, line, false);
    };

    listen(
      node,
      pointing(enter, () => lightLines(0))
    );
    node.setAttribute("tabindex", 0);
  }
  return figure;
}

function tableOf(loop) {
  const cell = (...children) => element("td", {}, ...children);
  const reference = (text, [line]) =>
    cell(element("code", {}, text), element("small", {}, ` ${line}`));
  const headings = ["Kind", "From, line", "To, line", "Direction", "Distance", "Shares"];
  const rows = loop.dependences.map(unpack).map((found, number) =>
    element(
      "tr",
      {
        class: `${found.kind} dep-${number}`,
        tabindex: 0,
        ...pointing(
          () => lightDependences(loop, [number]),
          () => lightDependences(loop, [])
        ),
      },
      cell(found.kind, element("small", {}, found.exact ? "" : " assumed")),
      reference(found.from, found.source),
      reference(found.to, found.sink),
      cell(element("code", {}, found.direction)),
      cell(element("code", {}, found.distance)),
      cell(found.flow ? "a value" : "storage")
    )
  );

  return element(
    "table",
    { class: "dependences" },
    element(
      "thead",
      {},
      element(
        "tr",
        {},
        headings.map((text) => element("th", {}, text))
      )
    ),
    element("tbody", {}, rows)
  );
}

function graphView(entry, loop) {
  if (loop.count === 0) return [graphOf(loop), note("No two references touch one location.")];

  const holder = element("div", {}, graphOf(loop));
  const change = (event) => {
    graphNodes = event.target.checked ? "reference" : "statement";
    holder.replaceChildren(graphOf(loop));
  };
  const box = element("input", { type: "checkbox", id: "by-reference", change });
  const more = loop.count - loop.dependences.length;

  box.checked = graphNodes === "reference";
  return [
    element(
      "div",
      { class: "controls" },
      legend(["true", "anti", "output", "input"]),
      element("label", { class: "apart" }, box, "by reference")
    ),
    holder,
    tableOf(loop),
    note(
      (more > 0 ? `And ${more} more, which \`doall deps --loop ${entry.line}\` lists. ` : "") +
        (loop.overBudget ? "Some are assumed because the exact test would take too long. " : "") +
        "A label gives the distance in each loop, outermost first, or else the direction. " +
        "A question mark means assumed, and a heavy arrow stands in the loop's way. " +
        "A dense graph labels only those: point at the others."
    ),
  ];
}

/* ---- Transforms and C ---- */

/* The loop itself or the nearest one around it that was rewritten. */
function historyFor(entry, owner) {
  return entry ? loopOf(entry, owner).history || historyFor(entry.outer, owner) : null;
}

function stepOf(step, before) {
  const lines = step.text ? step.text.trimEnd().split("\n") : [];
  const code = codeLines(
    lines.map((text) => [0, text]),
    fortranComment("")
  );
  const old = new Set(before.split("\n").map((text) => text.trim()));
  const about = `line ${step.line}${step.summary ? `: ${step.summary}` : ""}`;
  const section = element(
    "section",
    { class: "step" },
    element("h4", {}, step.name, element("small", {}, about))
  );

  for (const line of code.children) line.classList.toggle("changed", !old.has(line.text.trim()));
  if (step.implicit) {
    section.append(
      note(`The fast form does this in registers${step.text ? ". In Fortran it amounts to:" : "."}`)
    );
  }
  if (step.text) section.append(element("div", { class: "code", tabindex: 0 }, code));
  return section;
}

function historyView(entry) {
  const steps = historyFor(entry, entry.owner);

  if (!steps) return [note("This loop stays as it was written. A loop within it may not.")];

  let before = steps[0].text;
  const sections = steps.map((step) => {
    const section = stepOf(step, before);

    if (!step.implicit) before = step.text;
    return section;
  });

  const last =
    steps.length > 1
      ? "New names are doall's own, such as the ends of a thread's part."
      : "It needs no transform.";

  return [...sections, note(last)];
}

function cView(entry) {
  return [element("div", { class: "code" }, codeLines(entry.owner.c, cComment))];
}

/* ---- Showing ---- */

function showView(entry, name) {
  const views = {
    graph: graphView,
    space: (_, loop) => spaceView(loop, legend(["true", "anti", "output"])),
    history: historyView,
    c: cView,
  };
  const view = byId("view");
  const loop = loopOf(entry);

  byId("detail").dataset.view = name;
  view.classList.remove("focused");
  view.replaceChildren(...views[name](entry, loop));
  view.scrollTo(0, 0);
  if (name === "c") shade(view, entry, loop);
}

function showLoop(entry) {
  byId("story").replaceChildren(...storyOf(entry, loopOf(entry)));
  showSource(entry, loopOf(entry));
}
